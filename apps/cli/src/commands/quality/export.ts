import { existsSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { countWithNoun, escapeControlCharacters, InputError, messageOf } from "@tercet/base";
import { loadConfig, loadScrubber, unresolvedVariablesOf } from "@tercet/config";
import type { Role } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { refuseMissingSecrets } from "../../recordings/required-secrets.ts";
import { refuseIfNothingHasRun, Session } from "../../session/session.ts";
import { printJson, printNotice } from "../../terminal/output.ts";
import { type FilterOptions, parseRunFilter } from "./run-filter.ts";

interface ExportOptions extends FilterOptions {
  out: string;
  role?: Role[];
  redact: boolean;
  json?: boolean;
}

export async function main({ out, role: roles, redact, json, ...options }: ExportOptions): Promise<number> {
  const filter = parseRunFilter(options);
  refuseIfNothingHasRun(process.env);
  const counts = { accepted: 0, rejected: 0, unlabelled: 0 };
  const config = redact ? loadConfig(process.env) : undefined;
  if (config) refuseMissingSecrets(unresolvedVariablesOf(config, process.env));
  const selection = {
    ...filter,
    roles,
    redact: config && loadScrubber(config, process.env),
    onUnlabelled: () => void counts.unlabelled++,
  };

  const isComplete = await Session.use(async ({ client, signal }) => {
    const files = {
      accepted: await DraftFile.open(out, "accepted.jsonl"),
      rejected: await DraftFile.open(out, "rejected.jsonl"),
    };
    try {
      for await (const trajectory of client.trajectories(selection)) {
        if (signal.aborted) return false;
        await files[trajectory.label].appendLine(trajectory);
        counts[trajectory.label]++;
      }
      const hasEarlierExport = Object.keys(files).some((name) => existsSync(join(out, `${name}.jsonl`)));
      if (hasEarlierExport && counts.accepted + counts.rejected === 0)
        throw new InputError(`No attempt matches, so the export in ${out} is left as it was.`);
      for (const file of Object.values(files)) await file.replaceFinalFile();
      return true;
    } finally {
      for (const file of Object.values(files)) await file.close();
    }
  });
  if (!isComplete) return EXIT.interrupted;
  if (json) printJson(counts);
  const leftOutNote =
    counts.unlabelled > 0
      ? ` Left out: ${countWithNoun(counts.unlabelled, "attempt")} that nothing has judged.`
      : "";
  printNotice(
    escapeControlCharacters(
      `Wrote ${counts.accepted} accepted and ${counts.rejected} rejected attempts to ${out}.${leftOutNote}`,
    ),
  );
  return EXIT.ok;
}

/**
 * A file that is written under another name and then renamed, so that an interrupted export leaves the
 * previous export whole.
 */
class DraftFile {
  readonly #path: string;
  readonly #handle: FileHandle;

  private constructor(path: string, handle: FileHandle) {
    this.#path = path;
    this.#handle = handle;
  }

  static async open(folder: string, name: string): Promise<DraftFile> {
    try {
      await mkdir(folder, { recursive: true });
      return new DraftFile(join(folder, name), await open(join(folder, `${name}.partial`), "w", 0o600));
    } catch (error) {
      throw new InputError(`Cannot write to ${folder}: ${messageOf(error)}`);
    }
  }

  /**
   * Some readers of JSON Lines split lines at Unicode separators that JSON leaves unescaped, and refuse half
   * of a surrogate pair. So the separators are escaped, and the halves are replaced.
   */
  appendLine(value: unknown): Promise<void> {
    const line = JSON.stringify(value, (_key, item: unknown) =>
      typeof item === "string" ? item.toWellFormed() : item,
    );
    const escaped = line.replace(
      /[\x85\u2028\u2029]/g,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    return this.#handle.appendFile(`${escaped}\n`);
  }

  replaceFinalFile(): Promise<void> {
    return rename(`${this.#path}.partial`, this.#path);
  }

  async close(): Promise<void> {
    await this.#handle.close();
    await rm(`${this.#path}.partial`, { force: true });
  }
}
