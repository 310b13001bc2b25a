import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Environment, unlessUnreadable } from "@tercet/base";
import {
  loadConfig,
  loadRetentionMs,
  notedPathOf,
  RETENTION_FOLDER_VARIABLE,
  RETENTION_NOTE_ENDING,
  readRetentionNotes,
  retentionNotesFolderOf,
} from "@tercet/config";
import { listNotedRuns, readConfigPathOfRun } from "./paused-runs.ts";
import { writeAtomically } from "./private-folder.ts";

/**
 * Any orchestrator that starts in a data folder removes the old runs of all its configs. So this stores a note of the
 * config file's retention, and returns `env` for an orchestrator that keeps to the folder's longest. A command that is
 * typed without `--config` then removes nothing early.
 */
export function withRetentionOfFolder(dataDir: string, env: Environment): Environment {
  mkdirSync(retentionNotesFolderOf(dataDir), { recursive: true, mode: 0o700 });
  ensureNotesOfEarlierRuns(dataDir, env);
  const config = loadConfig(env);
  if (config.path) storeNote(dataDir, config.path, loadRetentionMs(config));
  return { ...env, [RETENTION_FOLDER_VARIABLE]: dataDir };
}

/**
 * The folder may already hold runs, whose own notes name their config files. The mark is made last, so that no command
 * relies on the work of one that is halfway through, or was killed there.
 */
function ensureNotesOfEarlierRuns(dataDir: string, env: Environment): void {
  const mark = join(retentionNotesFolderOf(dataDir), "earlier-runs-noted");
  if (existsSync(mark)) return;
  const paths = listNotedRuns(dataDir).flatMap((id) => readConfigPathOfRun(dataDir, id) ?? []);
  for (const path of new Set(paths)) {
    const retentionMs = unlessUnreadable(() => loadRetentionMs(loadConfig({ ...env, TERCET_CONFIG: path })));
    if (existsSync(path)) storeNote(dataDir, path, retentionMs);
  }
  writeFileSync(mark, "", { mode: 0o600 });
}

/**
 * The notes are shared with no lock, so a note is only ever replaced whole, under the name that it has. If it were removed
 * or renamed, an orchestrator that had already listed the folder would miss its retention.
 */
function storeNote(dataDir: string, configPath: string, retentionMs: number | undefined): void {
  const text = JSON.stringify({ ...notedPathOf(dataDir, configPath), retention_ms: retentionMs });
  const notes = readRetentionNotes(dataDir).filter((note) => note.configPath === configPath);
  const newPath = join(retentionNotesFolderOf(dataDir), `${randomUUID()}${RETENTION_NOTE_ENDING}`);
  if (notes.length === 0) writeAtomically(newPath, text, renameSync);
  for (const note of notes) if (note.text !== text) writeAtomically(note.path, text, renameSync);
}
