import { execFile } from "node:child_process";
import { chmod, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { type Environment, formatProblems, InputError, messageOf } from "@tercet/base";
import { isOlder, OLDEST_SERVER } from "@tercet/bus";
import { type DownloadSource, debianSource, releaseSource } from "./download-sources.ts";

/** Tercet downloads no older version, because only recent versions get security fixes. */
const OLDEST_FETCHED_SERVER = "2.15.0";

interface ProgramOptions {
  env: Environment;
  /** Called before anything is downloaded. */
  printNotice?: (text: string) => void;
  sources?: DownloadSource[];
}

/**
 * Returns the path of a nats-server program. If the machine has none, the program is downloaded into the
 * user's cache.
 */
export async function ensureNatsServerProgram(options: ProgramOptions): Promise<string> {
  const { env, printNotice, sources = [debianSource, releaseSource()] } = options;
  if (env.TERCET_NATS_SERVER) {
    const problem = await runVersionCheck(env.TERCET_NATS_SERVER, OLDEST_SERVER);
    if (!problem) return env.TERCET_NATS_SERVER;
    throw new InputError(
      `TERCET_NATS_SERVER names a program that ${problem}. Name a current nats-server, or unset it to have one fetched.`,
    );
  }

  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  for (const path of folders.map((folder) => join(folder, "nats-server"))) {
    if (!(await runVersionCheck(path, OLDEST_SERVER))) return path;
  }

  const cachedProgram = join(
    env.XDG_CACHE_HOME || join(env.HOME || homedir(), ".cache"),
    "tercet",
    "nats-server",
  );
  if (!(await runVersionCheck(cachedProgram, OLDEST_FETCHED_SERVER))) return cachedProgram;

  const failures: string[] = [];
  for (const source of sources) {
    printNotice?.(`Getting nats-server from ${source.name}`);
    try {
      await installFromSource(source, cachedProgram);
      return cachedProgram;
    } catch (error) {
      failures.push(`${source.name}: ${messageOf(error).trim().split("\n").at(-1)}`);
    }
  }
  throw new InputError(
    `Tercet needs nats-server ${OLDEST_SERVER} or later, and could not get it:\n${formatProblems(failures)}\n` +
      'Install it on your PATH ("brew install nats-server", or a release from ' +
      "https://nats.io/download), or set NATS_URL to a server that has JetStream.",
  );
}

/**
 * The download is checked in a folder of its own and then renamed, so the cache never holds a partial or
 * broken program.
 */
async function installFromSource(source: DownloadSource, destination: string): Promise<void> {
  await mkdir(dirname(destination), { recursive: true });
  const downloadFolder = await mkdtemp(`${destination}-download-`);
  try {
    const program = await source.fetch(downloadFolder);
    await chmod(program, 0o755);
    const problem = await runVersionCheck(program, OLDEST_FETCHED_SERVER);
    if (problem) throw new Error(`its nats-server ${problem}`);
    await rename(program, destination);
  } finally {
    await rm(downloadFolder, { recursive: true, force: true });
  }
}

/**
 * Runs the program to learn its version. Returns what is wrong with the program, or `undefined` if it can be
 * used.
 */
async function runVersionCheck(program: string, oldestVersion: string): Promise<string | undefined> {
  const output = await promisify(execFile)(program, ["--version"], { timeout: 10_000 }).catch(
    () => undefined,
  );
  const version = output?.stdout.match(/\d+\.\d+\.\d+/)?.[0];
  if (!version) return "does not run";
  return isOlder(version, oldestVersion) ? `is version ${version}, older than ${oldestVersion}` : undefined;
}
