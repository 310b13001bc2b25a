import { resolve } from "node:path";
import { type Environment, InputError, isJsonObject, Json, messageOf } from "@tercet/base";
import {
  type Approval,
  ApprovalConditions,
  compileValueTest,
  Effect,
  FixedApproval,
  Milliseconds,
  Name,
  Text,
  WORKSPACE_SERVER,
  WriteRules,
} from "@tercet/contracts";
import { compilePattern, OverLimitError } from "@tercet/matching";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";
import { loadSecrets } from "../secrets/find-secrets.ts";
import { HttpAddress, textWithVariables } from "../variables.ts";
import { type OAuthSettings, oauthSchema } from "./oauth-config.ts";

export const toolRuleSchema = (approval: z.ZodType<Approval>) =>
  z.strictObject({
    effect: Effect.exclude(["workspace"]).optional(),
    approval: approval.optional(),
    ...WriteRules.partial().shape,
    timeout: Milliseconds.optional(),
    polling: z.boolean().optional(),
  });
export type ToolRule = z.infer<ReturnType<typeof toolRuleSchema>>;

export type ToolServer =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string }
  | {
      url: string;
      headers: Record<string, string>;
      type?: "http" | "streamable-http" | "sse";
      oauth?: OAuthSettings;
    };

/** The executor's part of the config. */
export interface ToolConfig {
  servers: Record<string, ToolServer>;
  /** By name or glob. */
  rules: Record<string, ToolRule>;
  /** By value, each with a name to show in its place. */
  secrets: Map<string, string>;
}

export function loadToolConfig(config: Config, env: Environment): ToolConfig {
  const named = parseConfigSection(config, ["mcpServers"], z.record(Name, Json), config.sections.mcpServers);
  const servers = Object.entries(named).map(([name, server]): [string, ToolServer] => {
    if (name.split("__")[0] === WORKSPACE_SERVER)
      throw new InputError(
        `mcpServers.${name} has the name of the built-in workspace tools. Choose another.`,
      );
    const schema =
      isJsonObject(server) && "url" in server ? httpServerSchema(env) : stdioServerSchema(env, config.folder);
    return [name, parseConfigSection<ToolServer>(config, ["mcpServers", name], schema, server)];
  });
  const patterns = parseConfigSection(config, ["tools"], z.record(Text, Json), config.sections.tools);
  const rules = Object.entries(patterns).map(([pattern, rule]): [string, ToolRule] => {
    // A union would hide which of its forms the mistake is in.
    const schema = toolRuleSchema(
      isJsonObject(rule) && isJsonObject(rule.approval) ? ApprovalConditions : FixedApproval,
    );
    return [pattern, parseConfigSection(config, ["tools", pattern], schema.superRefine(withinLimits), rule)];
  });
  return {
    servers: Object.fromEntries(servers),
    rules: Object.fromEntries(rules),
    secrets: loadSecrets(config, env),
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

export function stdioServerSchema(env: Environment, folder: string) {
  const text = textWithVariables(env);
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

export function httpServerSchema(env: Environment) {
  const text = textWithVariables(env);
  return z.strictObject({
    type: z.enum(["http", "streamable-http", "sse"]).optional(),
    url: text.pipe(HttpAddress),
    headers: z.record(Text, text).default({}),
    oauth: oauthSchema(env).optional(),
    not_secret: z.array(Text).optional(),
  });
}
