import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { hashOf, InputError, inGroups, tryParseJson, unlessUnreadable } from "@tercet/base";
import { probeRunExists } from "@tercet/bus";
import type { Client } from "@tercet/client";
import { busOf } from "@tercet/client/internal";
import { locateNotedConfig, NotedConfigPath, notedPathOf } from "@tercet/config";
import { Name } from "@tercet/contracts";
import { movesByItself } from "@tercet/run";
import * as z from "zod";
import type { Printer } from "../printer.ts";
import type { StackConfig } from "../stack-config.ts";
import { writeAtomically } from "./private-folder.ts";

// Whatever services start on a data folder's bus carry on all of the folder's paused runs. So the folder
// keeps a note of the tool settings that each unfinished run began with, and a later command cannot finish
// the run with other tools by accident.

/** `config` is the path of the run's config file, and `tools` is a hash of its tool settings. */
const RunNote = NotedConfigPath.partial().extend({ tools: z.string(), ended: z.boolean().optional() });

const notesFolderOf = (dataDir: string) => join(dataDir, "unfinished");

function readRunNote(dataDir: string, runId: string) {
  const text = unlessUnreadable(() => readFileSync(join(notesFolderOf(dataDir), Name.parse(runId)), "utf8"));
  return RunNote.safeParse(tryParseJson(text ?? "")).data;
}

/** Another command may be reading the note, and would take a part of it for a run with other tools and no config. */
function storeRunNote(dataDir: string, runId: string, note: Partial<z.infer<typeof RunNote>>): void {
  writeAtomically(join(notesFolderOf(dataDir), runId), JSON.stringify(note), renameSync);
}

export const listNotedRuns = (dataDir: string): string[] =>
  (unlessUnreadable(() => readdirSync(notesFolderOf(dataDir))) ?? []).filter(
    (name) => Name.safeParse(name).success,
  );

export function readConfigPathOfRun(dataDir: string, runId: string): string | undefined {
  const { config, from_data_folder } = readRunNote(dataDir, runId) ?? {};
  return config && locateNotedConfig(dataDir, { config, from_data_folder });
}

/** A note is stored before its goal is submitted, which may wait for the upload of a large folder. */
const NOTE_GRACE_MS = 3_600_000;
const NOTES_AT_ONCE = 100;

/** Removes the notes of the runs that were erased, or have passed their retention. */
export async function removeNotesOfGoneRuns(dataDir: string, client: Client): Promise<void> {
  async function removeIfGone(runId: string): Promise<void> {
    const path = join(notesFolderOf(dataDir), runId);
    const storedAtMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (storedAtMs <= Date.now() - NOTE_GRACE_MS && !(await probeRunExists(busOf(client), runId)))
      rmSync(path, { force: true });
  }
  await inGroups(listNotedRuns(dataDir), NOTES_AT_ONCE, removeIfGone);
}

interface StoreOptions {
  runId: string | undefined;
  stackConfig: StackConfig;
  client: Client;
  printer: Printer;
}

/**
 * Stores a note that the run goes on with these settings.
 * Refuses if starting services with these settings would change the tools of another paused run.
 */
export async function storeToolSettingsOfRun(
  dataDir: string,
  { runId, stackConfig, client, printer }: StoreOptions,
) {
  const { warnings: _warnings, ...settings } = stackConfig.tools;
  const tools = hashOf(settings);
  mkdirSync(notesFolderOf(dataDir), { recursive: true });
  for (const notedRunId of listNotedRuns(dataDir)) {
    const note = readRunNote(dataDir, notedRunId);
    const run = note?.ended ? undefined : await client.show(notedRunId).catch(() => undefined);
    const status = run?.status;
    // The note of an ended run is kept, because a retry or a follow-up uses the same config file.
    if (run?.ended_at) storeRunNote(dataDir, notedRunId, { ...note, ended: true });
    else if (!status || note?.tools === tools) continue;
    else if (notedRunId === runId)
      printer.printWarning(`Run ${runId} began with other tool settings, and goes on with the present ones.`);
    else if (movesByItself(status)) {
      throw new InputError(
        `Run ${notedRunId} is paused here, and began with other tool settings (${note?.config ?? "no config file"}). ` +
          `Finish it with "tercet watch ${notedRunId}", end it with "tercet cancel ${notedRunId}", let "tercet up" carry it on with the present settings, ` +
          "or set TERCET_DATA_DIR to another folder.",
      );
    }
  }
  const { path } = stackConfig.config;
  if (runId) storeRunNote(dataDir, runId, { ...(path && notedPathOf(dataDir, path)), tools });
}
