import { totalmem } from "node:os";
import { resolve } from "node:path";
import type { Environment } from "@tercet/base";
import { Milliseconds, Text } from "@tercet/contracts";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";
import { dataDirOf, localStackSecretPaths } from "../data-folder.ts";
import { locateServerFiles } from "../servers/server-entries.ts";
import { expandHome, textWithVariables } from "../variables.ts";
import { type AllowedHost, HostPattern, SizeLimit } from "./workspace-values.ts";

/** Set by a local stack for its services, whose operator is the person at the keyboard: `lasting` or `temporary`. */
export const LOCAL_STACK_VARIABLE = "TERCET_LOCAL_STACK";

const CREDENTIAL_FILES = ["NATS_CREDS", "NATS_NKEY", "NATS_KEY", "TERCET_TOKENS"];

/** A container's limit is meant for the service and its commands alone, whereas a machine has other work. */
const readDefaultMaxMemory = () =>
  Math.floor(Math.min(totalmem() / 2, (process.constrainedMemory() || Number.POSITIVE_INFINITY) * 0.75));

export function workspaceSchema(env: Environment, folder: string) {
  const path = textWithVariables(env)
    .pipe(Text)
    .transform((written) => resolve(folder, expandHome(written, env)));
  return z.strictObject({
    shell: z
      .boolean()
      .default(Boolean(env[LOCAL_STACK_VARIABLE]))
      .describe("Whether steps may run commands. On in a local stack."),
    setup: z.boolean().default(true),
    setup_hosts: z
      .array(textWithVariables(env).pipe(HostPattern))
      .transform((hosts) => hosts.flat())
      .prefault([])
      .describe("Hosts that setup may reach besides the package registries, such as *.example.com:8443."),
    network: z.boolean().default(false),
    sandbox: z.boolean().default(true),
    browser: z
      .boolean()
      .default(false)
      .describe("Gives steps the browser tools, where their blueprint's own workspace.browser is unset."),
    chromium: path.optional().describe("The browser's program. By default, Chromium or Chrome on the PATH."),
    timeout: Milliseconds.prefault("10m"),
    max_memory: SizeLimit.optional()
      .transform((bytes) => bytes ?? readDefaultMaxMemory())
      .describe("The memory of each command, with its /tmp. By default, half of the machine's."),
    max_disk: SizeLimit.prefault("20GiB").describe("The size of a command's workspace and home folder."),
    max_cache: SizeLimit.prefault("4GiB").describe(
      "What a worker keeps on disk of unfinished runs' files between their tasks.",
    ),
    env: z.record(Text, textWithVariables(env)).default({}),
    readable: z.array(path).default([]),
  });
}

/** The part of the config that the executor and the critic share. */
export function parseWorkspaceSettings(config: Config, env: Environment): WorkspaceSettings {
  const schema = workspaceSchema(env, config.folder);
  const secrets = [
    localStackSecretPaths(dataDirOf(env)).folder,
    ...CREDENTIAL_FILES.map((name) => env[name]),
  ];
  const hidden = [config.path, ...locateServerFiles(config, env), ...secrets].flatMap((path) => path || []);
  return {
    ...parseConfigSection(config, ["workspace"], schema, config.sections.workspace),
    hidden,
    isLocalStack: Boolean(env[LOCAL_STACK_VARIABLE]),
  };
}

/** What the operator lets commands do. */
export interface WorkspaceSettings {
  shell: boolean;
  setup: boolean;
  setup_hosts: AllowedHost[];
  network: boolean;
  sandbox: boolean;
  browser: boolean;
  chromium?: string;
  timeout: number;
  /** In bytes, as are `max_disk` and `max_cache`. */
  max_memory: number;
  max_disk: number;
  max_cache: number;
  env: Record<string, string>;
  readable: string[];
  /** The service's own config and credentials. */
  hidden: string[];
  /** The operator is the person at the keyboard, so commands may use that person's toolchains. */
  isLocalStack: boolean;
}
