import { resolve } from "node:path";
import type { Environment } from "@tercet/bus";
import {
  type Approval,
  Conditions,
  compilePattern,
  compileValueTest,
  Effect,
  Gate,
  InputError,
  isJsonObject,
  Json,
  Milliseconds,
  messageOf,
  Name,
  OverLimitError,
  Text,
  WORKSPACE_SERVER,
  WriteRules,
} from "@tercet/contracts";
import * as z from "zod";
import { type Config, readPart } from "./config.ts";
import { expanded, HttpAddress } from "./expansion.ts";
import { secretsOf } from "./secrets.ts";

export const ruleWith = (approval: z.ZodType<Approval>) =>
  z.strictObject({
    effect: Effect.exclude(["workspace"]).optional(),
    approval: approval.optional(),
    ...WriteRules.partial().shape,
    timeout: Milliseconds.optional(),
    polling: z.boolean().optional(),
  });
export type ToolRule = z.infer<ReturnType<typeof ruleWith>>;

export type ToolServer =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { url: string; headers: Record<string, string> };

/** The executor's part of the config. */
export interface ToolConfig {
  servers: Record<string, ToolServer>;
  /** By name or glob. */
  rules: Record<string, ToolRule>;
  /** By value, each with a name to show in its place. */
  secrets: Map<string, string>;
}

export function toolsIn(config: Config, env: Environment): ToolConfig {
  const named = readPart(config, ["mcpServers"], z.record(Name, Json), config.parts.mcpServers);
  const servers = Object.entries(named).map(([name, server]): [string, ToolServer] => {
    if (name.split("__")[0] === WORKSPACE_SERVER)
      throw new InputError(
        `mcpServers.${name} has the name of the built-in workspace tools. Choose another.`,
      );
    const schema =
      isJsonObject(server) && "url" in server ? httpServer(env) : stdioServer(env, config.folder);
    return [name, readPart<ToolServer>(config, ["mcpServers", name], schema, server)];
  });
  const patterns = readPart(config, ["tools"], z.record(Text, Json), config.parts.tools);
  const rules = Object.entries(patterns).map(([pattern, rule]): [string, ToolRule] => {
    // A union would hide which of its forms the mistake is in.
    const schema = ruleWith(isJsonObject(rule) && isJsonObject(rule.approval) ? Conditions : Gate);
    return [pattern, readPart(config, ["tools", pattern], schema.superRefine(withinLimits), rule)];
  });
  return {
    servers: Object.fromEntries(servers),
    rules: Object.fromEntries(rules),
    secrets: secretsOf(config, env),
  };
}

function withinLimits({ approval, confirm }: ToolRule, context: z.RefinementCtx): void {
  try {
    if (confirm) compileValueTest(confirm.made_if);
    for (const { matches } of typeof approval === "object" ? Object.values(approval) : [])
      if (matches) compilePattern(matches);
  } catch (error) {
    if (error instanceof OverLimitError)
      context.addIssue(`is too costly to check: ${messageOf(error)}; simplify it`);
  }
}

export function stdioServer(env: Environment, folder: string) {
  const text = expanded(env);
  return z.strictObject({
    type: z.literal("stdio").optional(),
    command: text
      .pipe(Text)
      .transform((command) => (command.includes("/") ? resolve(folder, command) : command)),
    args: z.array(text).default([]),
    not_secret: z.array(Text).optional(),
    env: z.record(Text, text).default({}),
    cwd: text.default(".").transform((cwd) => resolve(folder, cwd)),
  });
}

export function httpServer(env: Environment) {
  const text = expanded(env);
  return z.strictObject({
    type: z.enum(["http", "streamable-http"]).optional(),
    url: text.pipe(HttpAddress),
    headers: z.record(Text, text).default({}),
    not_secret: z.array(Text).optional(),
  });
}
