import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Environment } from "@tercet/bus";
import { check, hashOf, Json, orThrow } from "@tercet/contracts";
import * as z from "zod";
import { parseStructured, readTextFile } from "./files.ts";

// Each part stays unread until its service asks for it, so that one role's secrets and mistakes do
// not stop another from starting.
export const Parts = z.strictObject({
  mcpServers: Json.optional(),
  tools: Json.optional(),
  workspace: Json.optional(),
  blueprints: Json.optional(),
  schedules: Json.optional(),
  prices: Json.optional(),
  webhooks: Json.optional(),
  retention: Json.optional(),
});

export interface Config {
  /** Absent when there is no file. */
  path?: string;
  /** What relative paths in the file start from. */
  folder: string;
  parts: z.infer<typeof Parts>;
  notice?: string;
}

/** Reads `TERCET_CONFIG`, which `--config` sets, or else `tercet.yaml` if the working folder has one. */
export function loadConfig(env: Environment): Config {
  const named = env.TERCET_CONFIG || ["tercet.yaml", "tercet.yml"].find((name) => existsSync(name));
  if (!named) return { folder: process.cwd(), parts: {} };
  const { text, notice } = readTextFile(named);
  const parts = orThrow(check(Parts, parseStructured(text, named) ?? {}), named);
  return { path: resolve(named), folder: dirname(resolve(named)), parts, notice };
}

/** Short, since it is only compared with other copies' and shown by `doctor`. */
export function configHashOf(...parts: unknown[]): string {
  return hashOf(parts.map((part) => part ?? null)).slice(0, 12);
}

/** Checks a value from the config, naming its problems by their whole path in the file. */
export function readPart<T>(config: Config, path: string[], schema: z.ZodType<T>, value: unknown): T {
  return orThrow(check(schema, value ?? {}, path), config.path ?? "The config");
}
