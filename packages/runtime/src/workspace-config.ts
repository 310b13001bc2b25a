import { resolve } from "node:path";
import type { Environment } from "@tercet/bus";
import { dataDirOf, secretsIn } from "@tercet/bus/server";
import { Milliseconds, Text, type WorkspaceSettings } from "@tercet/contracts";
import * as z from "zod";
import { type Config, readPart } from "./config.ts";
import { expanded } from "./expansion.ts";

/** Set by a local stack for its services, whose operator is the person at the keyboard: `lasting` or `temporary`. */
export const LOCAL_STACK = "TERCET_LOCAL_STACK";

const CREDENTIAL_FILES = ["NATS_CREDS", "NATS_NKEY", "NATS_KEY", "TERCET_TOKENS"];

export function workspaceSchema(env: Environment, folder: string) {
  return z.strictObject({
    shell: z
      .boolean()
      .default(Boolean(env[LOCAL_STACK]))
      .describe("Whether steps may run commands. On in a local stack."),
    setup: z.boolean().default(true),
    network: z.boolean().default(false),
    sandbox: z.boolean().default(true),
    timeout: Milliseconds.prefault("10m"),
    env: z.record(Text, expanded(env)).default({}),
    readable: z
      .array(
        expanded(env)
          .pipe(Text)
          .transform((path) => resolve(folder, path)),
      )
      .default([]),
  });
}

/** The part of the config that the executor and the critic share. */
export function workspaceIn(config: Config, env: Environment): WorkspaceSettings {
  const schema = workspaceSchema(env, config.folder);
  const secrets = [secretsIn(dataDirOf(env)).folder, ...CREDENTIAL_FILES.map((name) => env[name])];
  const hidden = [config.path, ...secrets].flatMap((path) => path || []);
  return { ...readPart(config, ["workspace"], schema, config.parts.workspace), hidden };
}
