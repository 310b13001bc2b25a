import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Environment, sha256, tryParseJson, unlessUnreadable } from "@tercet/base";
import { type Config, LEAST_RETENTION_VARIABLE, loadConfig, loadRetentionMs } from "@tercet/config";
import * as z from "zod";
import { listNotedRuns, readConfigPathOfRun } from "./paused-runs.ts";
import { writeAtomically } from "./private-folder.ts";

const RetentionNote = z.object({ config: z.string(), retention_ms: z.number() });

/**
 * Any orchestrator that starts in a data folder removes the old runs of all its configs. So the folder keeps a note of each
 * config file's retention, and the longest holds. A command that is typed without `--config` then removes nothing early.
 */
export function withRetentionOfFolder(dataDir: string, env: Environment): Environment {
  const folder = join(dataDir, "retention");
  function storeNoteOf(config: Config): void {
    if (!config.path) return;
    const note = { config: resolve(config.path), retention_ms: loadRetentionMs(config) };
    writeAtomically(join(folder, sha256(note.config)), JSON.stringify(note), renameSync);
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

  const retentions = readdirSync(folder).map((name) => {
    const text = unlessUnreadable(() => readFileSync(join(folder, name), "utf8"));
    const note = RetentionNote.safeParse(tryParseJson(text ?? "")).data;
    return note && existsSync(note.config) ? note.retention_ms : 0;
  });
  return { ...env, [LEAST_RETENTION_VARIABLE]: String(Math.max(0, ...retentions)) };
}
