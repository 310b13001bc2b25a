import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  check,
  type Environment,
  hashOf,
  isJsonObject,
  Json,
  type JsonObject,
  throwIfProblems,
  valueOrThrow,
} from "@tercet/base";
import * as z from "zod";
import { findStrayKeyProblems, isClientFile, readConfigDocument } from "./servers/client-files.ts";

// Each section is checked only when a service asks for it, so that one role's mistakes and missing secrets do not stop
// another role from starting.
export const ConfigSections = z.strictObject({
  mcpServers: Json.optional(),
  mcpFiles: Json.optional(),
  tools: Json.optional(),
  workspace: Json.optional(),
  blueprints: Json.optional(),
  schedules: Json.optional(),
  triggers: Json.optional(),
  providers: Json.optional(),
  prices: Json.optional(),
  webhooks: Json.optional(),
  retention: Json.optional(),
  scopes: Json.optional(),
  access: Json.optional(),
});

export const SECTION_NAMES = Object.keys(ConfigSections.shape);

export interface Config {
  /** Absent when there is no file. */
  path?: string;
  /** What relative paths in the file start from. */
  folder: string;
  /** For the servers, use `readServerEntries`, which also knows those of other clients' files. */
  sections: z.infer<typeof ConfigSections>;
  /** The whole file, if it is another client's. */
  clientDocument?: JsonObject;
}

/** Reads `TERCET_CONFIG`, which `--config` sets, or else `tercet.yaml` if the working folder has one. */
export function loadConfig(env: Environment): Config {
  const named = env.TERCET_CONFIG || ["tercet.yaml", "tercet.yml"].find((name) => existsSync(name));
  if (!named) return { folder: process.cwd(), sections: {} };
  const path = resolve(named);
  const configOf = (sections: unknown): Config => ({
    path,
    folder: dirname(path),
    sections: valueOrThrow(check(ConfigSections, sections), named),
  });
  const document = readConfigDocument(named);
  if (!isJsonObject(document) || !isClientFile(path, document)) return configOf(document);
  const problems = findStrayKeyProblems(document, SECTION_NAMES);
  throwIfProblems(problems, named);
  const sections = Object.entries(document).filter(([key]) => SECTION_NAMES.includes(key));
  return { ...configOf(Object.fromEntries(sections)), clientDocument: document };
}

/** Short, since it is only compared with other copies' and shown by `doctor`. */
export function configHashOf(...parts: unknown[]): string {
  return hashOf(parts.map((part) => part ?? null)).slice(0, 12);
}

/** Checks a value from the config, naming its problems by their whole path in the file. */
export function parseConfigSection<T>(
  config: Config,
  path: string[],
  schema: z.ZodType<T>,
  value: unknown,
): T {
  return valueOrThrow(check(schema, value ?? {}, path), config.path ?? "The config");
}
