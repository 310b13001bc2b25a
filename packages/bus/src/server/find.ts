import { execFile } from "node:child_process";
import { chmod, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { InputError, listProblems, messageOf } from "@tercet/contracts";
import type { Environment } from "../environment.ts";
import { fromDistribution, fromRelease, type Source } from "./sources.ts";

/** The oldest server that Tercet is tested on, and the one that Debian 12 has. */
const OLDEST = "2.9.10";

export interface FindOptions {
  env: Environment;
  /** Told before anything is downloaded. */
  say?: (text: string) => void;
  sources?: Source[];
}

/** The path of a nats-server, which is fetched into the user's cache if the machine has none. */
export async function findNatsServer(options: FindOptions): Promise<string> {
  const { env, say, sources = [fromDistribution, fromRelease()] } = options;
  if (env.TERCET_NATS_SERVER) {
    const problem = await problemWith(env.TERCET_NATS_SERVER);
    if (problem) throw new InputError(`TERCET_NATS_SERVER names a program that ${problem}.`);
    return env.TERCET_NATS_SERVER;
  }

  const cache = join(env.XDG_CACHE_HOME || join(env.HOME || homedir(), ".cache"), "tercet");
  const folders = [...(env.PATH ?? "").split(delimiter).filter(Boolean), cache];
  for (const path of folders.map((folder) => join(folder, "nats-server"))) {
    if (!(await problemWith(path))) return path;
  }

  const failures: string[] = [];
  const cached = join(cache, "nats-server");
  for (const source of sources) {
    say?.(`Getting nats-server from ${source.name}`);
    try {
      await install(source, cached);
      return cached;
    } catch (error) {
      failures.push(`${source.name}: ${messageOf(error).trim().split("\n").at(-1)}`);
    }
  }
  throw new InputError(
    `Tercet needs nats-server ${OLDEST} or later, and could not get it:\n${listProblems(failures)}\n` +
      'Install it on your PATH ("brew install nats-server", "apt install nats-server", or a release from ' +
      "https://nats.io/download), or set NATS_URL to a server that has JetStream.",
  );
}

/** Only a program that runs reaches the cache, and it arrives whole. */
async function install(source: Source, destination: string): Promise<void> {
  await mkdir(dirname(destination), { recursive: true });
  const scratch = await mkdtemp(`${destination}-download-`);
  try {
    const program = await source.fetch(scratch);
    await chmod(program, 0o755);
    const problem = await problemWith(program);
    if (problem) throw new Error(`its nats-server ${problem}`);
    await rename(program, destination);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function problemWith(program: string): Promise<string | undefined> {
  const printed = await promisify(execFile)(program, ["--version"], { timeout: 10_000 }).catch(
    () => undefined,
  );
  const version = printed?.stdout.match(/\d+\.\d+\.\d+/)?.[0];
  if (!version) return "does not run";
  const tooOld = version.localeCompare(OLDEST, "en", { numeric: true }) < 0;
  return tooOld ? `is version ${version}, older than ${OLDEST}` : undefined;
}
