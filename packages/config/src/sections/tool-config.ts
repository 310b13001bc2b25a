import { resolve } from "node:path";
import { check, type Environment, InputError, quote, throwIfProblems, valueOrThrow } from "@tercet/base";
import { Text } from "@tercet/contracts";
import * as z from "zod";
import type { Config } from "../config-file.ts";
import { loadSecrets, loadWeakSecretWarnings } from "../secrets/find-secrets.ts";
import {
  isInUse,
  isWorkspaceName,
  locateNamedFiles,
  readEnvFile,
  readServerEntries,
  type ServerEntry,
  serversInUse,
} from "../servers/server-entries.ts";
import { serverNameOf } from "../servers/server-names.ts";
import { expandHome, HeaderValue, HttpAddress, textWithVariables } from "../variables.ts";
import { type OAuthSettings, oauthSchema } from "./oauth-config.ts";
import { parseRules, type ToolRule } from "./tool-rules.ts";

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
  /** What the operator should know about the config, in whole sentences. */
  warnings: string[];
}

export function loadToolConfig(config: Config, env: Environment): ToolConfig {
  const entries = readServerEntries(config, env);
  const servers = serversInUse(entries).map((entry) => [entry.name, loadServer(entry, env)]);
  const namedFiles = locateNamedFiles(config, env);
  const listsServersItself = config.clientDocument && namedFiles.length === 0;
  const emptyFiles = (listsServersItself ? [config.path] : namedFiles).filter(
    (path) => !entries.some(({ file }) => file.path === path),
  );
  return {
    servers: Object.fromEntries(servers),
    rules: parseRules(config, entries),
    secrets: loadSecrets(config, env),
    warnings: [
      ...emptyFiles.map((path) => `${path} lists no servers, under mcpServers or servers.`),
      ...entries.flatMap(warningsOf),
      ...loadWeakSecretWarnings(config, env),
    ],
  };
}

/** One server, by either of its names. The other servers' variables need not be set. */
export function loadToolServer(
  config: Config,
  env: Environment,
  name: string,
): { name: string; server: ToolServer } {
  const entries = readServerEntries(config, env);
  const named = entries.filter((entry) => entry.name === serverNameOf(name));
  const [entry] = serversInUse(named);
  if (entry) return { name: entry.name, server: loadServer(entry, env) };
  const [unused] = named;
  if (unused)
    throw new InputError(`The server ${unused.name} is not used: ${unused.obstacle ?? "it is disabled"}.`);
  const names = [...new Set(entries.filter(isInUse).map((one) => one.name))];
  throw new InputError(
    `The config has no server ${quote(name)}. ${names.length > 0 ? `Its servers are: ${names.join(", ")}.` : "It has no servers."}`,
  );
}

function loadServer(entry: ServerEntry, env: Environment): ToolServer {
  const { name, settings, file, at } = entry;
  if (isWorkspaceName(name))
    throw new InputError(`${at.join(".")} has the name of the built-in workspace tools. Choose another.`);
  const parse = <T>(schema: z.ZodType<T>) =>
    valueOrThrow(check(schema, settings, at), file.path ?? "The config");
  if ("timeout" in settings) {
    const problem = `${at.join(".")}.timeout must be a number of seconds above 0; a time with a unit goes in a rule under tools`;
    throwIfProblems([problem], file.path ?? "The config");
  }
  if ("url" in settings || /http|sse/.test(String(settings.type))) {
    const { disabled: _disabled, ...server } = parse(httpServerSchema(env));
    return server;
  }
  const { disabled: _disabled, envFile: _envFile, ...server } = parse(stdioServerSchema(env, file.folder));
  return { ...server, env: { ...readEnvFile(entry, env), ...server.env } };
}

function warningsOf({ name, settings, obstacle, notes, warning }: ServerEntry): string[] {
  if (warning) return [warning];
  if (settings.disabled === true) return [];
  return (obstacle ? [`is set aside: ${obstacle}.`] : notes).map((note) => `The server ${name} ${note}`);
}

export function stdioServerSchema(env: Environment, folder: string) {
  const text = textWithVariables(env);
  return z.strictObject({
    type: z.literal("stdio").optional(),
    command: text
      .pipe(Text)
      .transform((command) => (command.includes("/") ? resolve(folder, expandHome(command, env)) : command)),
    args: z.array(text).default([]),
    not_secret: z.array(Text).optional(),
    env: z.record(Text, text).default({}),
    envFile: text.optional(),
    cwd: text.default(".").transform((cwd) => resolve(folder, expandHome(cwd, env))),
    disabled: z.boolean().optional(),
  });
}

export function httpServerSchema(env: Environment) {
  const text = textWithVariables(env);
  return z.strictObject({
    type: z.enum(["http", "streamable-http", "sse"]).optional(),
    url: text.pipe(HttpAddress),
    headers: z.record(Text, text.pipe(HeaderValue)).default({}),
    oauth: oauthSchema(env).optional(),
    disabled: z.boolean().optional(),
    not_secret: z.array(Text).optional(),
  });
}
