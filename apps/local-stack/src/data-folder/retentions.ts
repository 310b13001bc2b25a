import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Environment, tryParseJson, unlessUnreadable } from "@tercet/base";
import { type Config, LEAST_RETENTION_VARIABLE, loadConfig, loadRetentionMs } from "@tercet/config";
import * as z from "zod";
import { listNotedRuns, readConfigPathOfRun } from "./paused-runs.ts";
import { writeAtomically } from "./private-folder.ts";

// Commands that start together share these notes with no lock. So a note is only ever replaced whole, under the name
// that it has. If it were removed or renamed, a command that had already listed the folder would miss its retention.

/** The config file's path is noted in two ways, because the data folder may be moved with the file or without it. */
const RetentionNote = z.object({
  config: z.string(),
  from_data_folder: z.string(),
  retention_ms: z.number(),
});

/** The draft of a note, which another command may be writing, has another ending. */
const NOTE_ENDING = ".json";

const notesFolderOf = (dataDir: string) => join(dataDir, "retention");

/**
 * Any orchestrator that starts in a data folder removes the old runs of all its configs. So the folder keeps a note of each
 * config file's retention, and the longest holds. A command that is typed without `--config` then removes nothing early.
 */
export function withRetentionOfFolder(dataDir: string, env: Environment): Environment {
  mkdirSync(notesFolderOf(dataDir), { recursive: true, mode: 0o700 });
  ensureNotesOfEarlierRuns(dataDir, env);
  storeNote(dataDir, loadConfig(env));
  const retentions = readNotes(dataDir)
    .filter(({ places }) => places.some((place) => existsSync(place)))
    .map(({ retentionMs }) => retentionMs);
  return { ...env, [LEAST_RETENTION_VARIABLE]: String(Math.max(0, ...retentions)) };
}

/**
 * The folder may already hold runs, whose own notes name their config files. The mark is made last, so that no command
 * relies on the work of one that is halfway through, or was killed there.
 */
function ensureNotesOfEarlierRuns(dataDir: string, env: Environment): void {
  const mark = join(notesFolderOf(dataDir), "earlier-runs-noted");
  if (existsSync(mark)) return;
  for (const path of new Set(listNotedRuns(dataDir).flatMap((id) => readConfigPathOfRun(dataDir, id) ?? [])))
    unlessUnreadable(() => storeNote(dataDir, loadConfig({ ...env, TERCET_CONFIG: path })));
  writeFileSync(mark, "", { mode: 0o600 });
}

function storeNote(dataDir: string, config: Config): void {
  if (!config.path) return;
  const file = resolve(config.path);
  const text = JSON.stringify({
    config: file,
    from_data_folder: relative(dataDir, file),
    retention_ms: loadRetentionMs(config),
  });
  const notes = readNotes(dataDir).filter(({ places }) => places.includes(file));
  if (notes.length === 0)
    writeAtomically(join(notesFolderOf(dataDir), `${randomUUID()}${NOTE_ENDING}`), text, renameSync);
  for (const note of notes) if (note.text !== text) writeAtomically(note.path, text, renameSync);
}

function readNotes(dataDir: string) {
  const names = readdirSync(notesFolderOf(dataDir)).filter((name) => name.endsWith(NOTE_ENDING));
  return names.flatMap((name) => {
    const path = join(notesFolderOf(dataDir), name);
    const text = unlessUnreadable(() => readFileSync(path, "utf8").trim()) ?? "";
    const note = RetentionNote.safeParse(tryParseJson(text)).data;
    if (!note) return [];
    const places = [note.config, resolve(dataDir, note.from_data_folder)];
    return { path, text, places, retentionMs: note.retention_ms };
  });
}
