import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Environment, sha256, tryParseJson, unlessUnreadable } from "@tercet/base";
import { type Config, LEAST_RETENTION_VARIABLE, loadConfig, loadRetentionMs } from "@tercet/config";
import * as z from "zod";
import { listNotedRuns, readConfigPathOfRun } from "./paused-runs.ts";
import { writeAtomically } from "./private-folder.ts";

/** The config file's path is noted in two ways, because the data folder may be moved with the file or without it. */
const RetentionNote = z.object({
  config: z.string(),
  from_data_folder: z.string(),
  retention_ms: z.number(),
});

/**
 * Any orchestrator that starts in a data folder removes the old runs of all its configs. So the folder keeps a note of each
 * config file's retention, and the longest holds. A command that is typed without `--config` then removes nothing early.
 */
export function withRetentionOfFolder(dataDir: string, env: Environment): Environment {
  const folder = join(dataDir, "retention");
  function readNotes() {
    return readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      const text = unlessUnreadable(() => readFileSync(path, "utf8"));
      const note = RetentionNote.safeParse(tryParseJson(text ?? "")).data;
      if (!note) return [];
      const places = [note.config, resolve(dataDir, note.from_data_folder)];
      return { path, places, retentionMs: note.retention_ms };
    });
  }
  function storeNoteOf(config: Config): void {
    if (!config.path) return;
    const file = resolve(config.path);
    const note = {
      config: file,
      from_data_folder: relative(dataDir, file),
      retention_ms: loadRetentionMs(config),
    };
    const notePath = join(folder, sha256(file));
    writeAtomically(notePath, JSON.stringify(note), renameSync);
    for (const { path, places } of readNotes())
      if (path !== notePath && places.includes(file)) rmSync(path, { force: true });
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const isFirstUse = readdirSync(folder).length === 0;
  // The folder may already hold runs, whose own notes name their config files.
  const earlierPaths = isFirstUse
    ? listNotedRuns(dataDir).flatMap((id) => readConfigPathOfRun(dataDir, id) ?? [])
    : [];
  for (const path of new Set(earlierPaths))
    unlessUnreadable(() => storeNoteOf(loadConfig({ ...env, TERCET_CONFIG: path })));
  storeNoteOf(loadConfig(env));

  const retentions = readNotes()
    .filter(({ places }) => places.some((place) => existsSync(place)))
    .map(({ retentionMs }) => retentionMs);
  return { ...env, [LEAST_RETENTION_VARIABLE]: String(Math.max(0, ...retentions)) };
}
