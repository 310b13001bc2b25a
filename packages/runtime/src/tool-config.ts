import { resolve } from "node:path";
import type { Environment } from "@tercet/bus";
import { Approval, Effect, isJsonObject, Json, Name, Text } from "@tercet/contracts";
import * as z from "zod";
import { type Config, readPart } from "./config.ts";
import { Duration } from "./duration.ts";

const ToolRule = z.strictObject({
  effect: Effect.optional(),
  approval: Approval.optional(),
  identity: z.array(Text).optional(),
  timeout: Duration.optional(),
});
export type ToolRule = z.infer<typeof ToolRule>;

export type ToolServer =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { url: string; headers: Record<string, string> };

/** The executor's part of the config. */
export interface ToolConfig {
  servers: Record<string, ToolServer>;
  /** By name or glob. */
  rules: Record<string, ToolRule>;
}

export function toolsIn(config: Config, env: Environment): ToolConfig {
  const named = readPart(config, ["mcpServers"], z.record(Name, Json), config.parts.mcpServers);
  const servers = Object.entries(named).map(([name, server]): [string, ToolServer] => {
    const schema =
      isJsonObject(server) && "url" in server ? httpServer(env) : stdioServer(env, config.folder);
    return [name, readPart<ToolServer>(config, ["mcpServers", name], schema, server)];
  });
  const rules = readPart(config, ["tools"], z.record(Text, ToolRule), config.parts.tools);
  return { servers: Object.fromEntries(servers), rules };
}

function stdioServer(env: Environment, folder: string) {
  const text = expanded(env);
  return z.strictObject({
    type: z.literal("stdio").optional(),
    command: text
      .pipe(Text)
      .transform((command) => (command.includes("/") ? resolve(folder, command) : command)),
    args: z.array(text).default([]),
    env: z.record(Text, text).default({}),
    cwd: text.default(".").transform((cwd) => resolve(folder, cwd)),
  });
}

function httpServer(env: Environment) {
  const text = expanded(env);
  return z.strictObject({
    type: z.enum(["http", "streamable-http"]).optional(),
    url: text.pipe(z.url({ protocol: /^https?$/, error: "must be an http or https address" })),
    headers: z.record(Text, text).default({}),
  });
}

/** Text in which `${NAME}` and `${NAME:-fallback}` are replaced from the environment. */
function expanded(env: Environment) {
  return z.string().transform((text, context) =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_match, name: string, fallback: string | undefined) => {
      const value = fallback === undefined ? env[name] : env[name] || fallback;
      if (value === undefined) context.addIssue(`needs the environment variable ${name}; set it`);
      return value ?? "";
    }),
  );
}
