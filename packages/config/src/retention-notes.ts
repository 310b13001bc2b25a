import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Environment, tryParseJson } from "@tercet/base";
import * as z from "zod";

// A data folder's runs may have been made under several config files, so the folder has a note of each file's retention.

/** Names the data folder, for an orchestrator that runs on its bus. */
export const RETENTION_FOLDER_VARIABLE = "TERCET_RETENTION_OF_FOLDER";

/** The draft of a note, which a command may be writing, has another ending. */
export const RETENTION_NOTE_ENDING = ".json";

/** A config file's path is noted in two ways, because the data folder may be moved with the file or without it. */
export const NotedConfigPath = z.object({ config: z.string(), from_data_folder: z.string().optional() });
export type NotedConfigPath = z.infer<typeof NotedConfigPath>;

/** `retention_ms` is absent if the file could not be read. */
const RetentionNote = NotedConfigPath.extend({ retention_ms: z.number().optional() });

export const retentionNotesFolderOf = (dataDir: string) => join(dataDir, "retention");

export const notedPathOf = (dataDir: string, config: string): NotedConfigPath => ({
  config,
  from_data_folder: relative(dataDir, config),
});

/** Returns where a noted config file is now. If it is nowhere, returns where it was. */
export function locateNotedConfig(dataDir: string, { config, from_data_folder }: NotedConfigPath): string {
  if (from_data_folder === undefined || existsSync(config)) return config;
  const movedPath = resolve(dataDir, from_data_folder);
  return existsSync(movedPath) ? movedPath : config;
}

export function readRetentionNotes(dataDir: string) {
  const folder = retentionNotesFolderOf(dataDir);
  const names = readdirSync(folder).filter((name) => name.endsWith(RETENTION_NOTE_ENDING));
  return names.flatMap((name) => {
    const path = join(folder, name);
    const text = readFileSync(path, "utf8").trim();
    const note = RetentionNote.safeParse(tryParseJson(text)).data;
    if (!note) return [];
    return { path, text, configPath: locateNotedConfig(dataDir, note), retentionMs: note.retention_ms };
  });
}

/** Returns the longest retention among the config files of the orchestrator's data folder, or 0 if it has no such folder. */
export function readFolderRetentionMs(env: Environment): number {
  const dataDir = env[RETENTION_FOLDER_VARIABLE];
  const notes = dataDir ? readRetentionNotes(dataDir).filter(({ configPath }) => existsSync(configPath)) : [];
  return Math.max(0, ...notes.map(({ retentionMs }) => retentionMs ?? Infinity));
}
