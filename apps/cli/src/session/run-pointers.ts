import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { hashOf, InputError, messageOf, tryParseJson } from "@tercet/base";
import { dataDirOf } from "@tercet/config";
import { Name } from "@tercet/contracts";
import { readRepositoryRoot } from "@tercet/workspace";
import * as z from "zod";
import { printWarning } from "../terminal/output.ts";

// A run only reads the folder that it works on, so the way from that folder to its runs is kept in the user's home.
// Each run has a file of its own, so that commands which start together need no lock.

const MAX_POINTERS_PER_REPOSITORY = 200;

/** `data_dir` is absent for a run on the bus at NATS_URL. That address is not stored, since it may hold a password. */
const RunPointer = z.object({ run_id: Name, data_dir: z.string().optional(), submitted_at_ms: z.number() });
export type RunPointer = z.infer<typeof RunPointer>;

function pointersFolderOf(repository: string): string {
  const { XDG_STATE_HOME: stateHome = "" } = process.env;
  return join(
    isAbsolute(stateHome) ? stateHome : join(homedir(), ".local", "state"),
    "tercet",
    "repositories",
    hashOf(repository),
  );
}

/** A run goes on even if its pointer cannot be stored. */
export async function storeRunPointer(runId: string, workspace: string): Promise<void> {
  const folder = pointersFolderOf((await readOutermostRepository(workspace)) ?? workspace);
  const data_dir = process.env.NATS_URL ? undefined : dataDirOf(process.env);
  const pointer: RunPointer = { run_id: runId, data_dir, submitted_at_ms: Date.now() };
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, runId), JSON.stringify(pointer));
    for (const { run_id } of readPointersIn(folder).slice(MAX_POINTERS_PER_REPOSITORY))
      rmSync(join(folder, run_id), { force: true });
  } catch (error) {
    printWarning(
      `diff, apply and show will need this run's id and data folder, because a note of them could not be kept: ${messageOf(error)}`,
    );
  }
}

/** Reads the pointers of the repository that a folder is in, with the latest first. Outside git, the nearest uploaded folder stands for one. */
export async function readRunPointers(folder: string): Promise<RunPointer[]> {
  const repository = await readOutermostRepository(folder);
  if (repository !== undefined) return readPointersIn(pointersFolderOf(repository));
  let nearest = folder;
  while (!existsSync(pointersFolderOf(nearest)) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  return readPointersIn(pointersFolderOf(nearest));
}

/** A submodule counts as part of the repository that has it. A machine with no git can still show a run. */
function readOutermostRepository(folder: string): Promise<string | undefined> {
  return readRepositoryRoot(folder, { leavesSubmodules: true }).catch((error: unknown) =>
    error instanceof InputError ? undefined : Promise.reject(error),
  );
}

function readPointersIn(folder: string): RunPointer[] {
  const readPointer = (name: string) => {
    try {
      return RunPointer.safeParse(tryParseJson(readFileSync(join(folder, name), "utf8"))).data ?? [];
    } catch {
      // Another command has just removed it.
      return [];
    }
  };
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap(readPointer).sort((a, b) => b.submitted_at_ms - a.submitted_at_ms);
}
