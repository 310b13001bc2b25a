import { cp, lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  asText,
  canonicalJson,
  excerpt,
  inWorkspace,
  isJsonObject,
  type Json,
  type JsonObject,
  tryJson,
} from "@tercet/contracts";
import { decodeFile } from "@tercet/runtime";
import { resolveFolder, type Sandbox } from "@tercet/workspace";
import type { Expectation, Files, WorldCase } from "./suite.ts";

/** A case's world is a folder. Its tool servers keep their state in it, and it is all that is graded. */

const OUTPUT_EXCERPT = 500;

export async function makeWorld(
  { world, files }: Pick<WorldCase, "world" | "files">,
  folder: string,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  if (world) await cp(await resolveFolder(world), folder, { recursive: true, verbatimSymlinks: true });
  await addFiles(files, folder);
}

async function addFiles(files: Files, folder: string): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const parts = inWorkspace(name).split("/");
    // The run may have left a link in the way, and nothing is written through one.
    for (const index of parts.keys()) {
      const path = join(folder, ...parts.slice(0, index + 1));
      const found = await lstat(path).catch(() => undefined);
      if (found && (!found.isDirectory() || index === parts.length - 1)) await rm(path, { recursive: true });
    }
    await mkdir(dirname(join(folder, ...parts)), { recursive: true });
    await writeFile(join(folder, ...parts), asText(content));
  }
}

interface Grading {
  /** The world as the run left it, and as it began. */
  folder: string;
  before: string;
  sandbox: Sandbox;
  signal: AbortSignal;
}

/** Everything that is not as it should be. Commands come last, since they may change the world. */
export async function findWrongs(expectations: Expectation[], grading: Grading): Promise<string[]> {
  const wrongs: string[] = [];
  for (const expectation of expectations)
    if (expectation.file) wrongs.push(...(await inFile(expectation, grading)));
  for (const { command, files = {} } of expectations) {
    if (!command) continue;
    await addFiles(files, grading.folder);
    const { ok, ending, output } = await grading.sandbox.run(command, {
      root: grading.folder,
      signal: grading.signal,
    });
    if (!ok) wrongs.push(`${command} ${ending}: ${excerpt(output.trim(), OUTPUT_EXCERPT)}`);
  }
  return wrongs;
}

async function inFile(
  { file = "", records, where = {}, contains }: Expectation,
  { folder, before }: Grading,
): Promise<string[]> {
  const bytesIn = (root: string) => readFile(join(root, inWorkspace(file))).catch(() => undefined);
  const bytes = await bytesIn(folder);
  if (!records && !contains) {
    const original = await bytesIn(before);
    if (!original) return [`${file} is not in the world that the case starts with`];
    return bytes?.equals(original) ? [] : [`${file} was changed`];
  }
  const text = textOf(bytes);
  if (text === undefined) return [`${file} is not text`];
  if (!records)
    return contains && text.includes(contains) ? [] : [`${file} lacks ${JSON.stringify(contains)}`];

  const found = recordsIn(text);
  if (!found) return [`${file} is neither JSON nor JSON Lines`];
  const { missing, extra } = pair(
    records,
    found.filter((record) => has(record, where)),
  );
  return [
    ...missing.map((record) => `${file} lacks ${JSON.stringify({ ...where, ...record })}`),
    ...extra.map((record) => `${file} should not have ${excerpt(JSON.stringify(record), OUTPUT_EXCERPT)}`),
  ];
}

/** A file that was never written is empty. */
function textOf(bytes: Uint8Array = new Uint8Array()): string | undefined {
  try {
    return decodeFile(bytes, "").text;
  } catch {
    return undefined;
  }
}

function recordsIn(text: string): Json[] | undefined {
  const whole = tryJson(text);
  if (whole !== undefined) return Array.isArray(whole) ? whole : [whole];
  const lines = text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map(tryJson);
  return lines.every((line) => line !== undefined) ? lines : undefined;
}

export function has(record: Json, fields: JsonObject): boolean {
  return (
    isJsonObject(record) &&
    Object.entries(fields).every(([key, value]) => canonicalJson(record[key]) === canonicalJson(value))
  );
}

/** A largest pairing, so that a loose expectation never takes the record that an exact one needs. */
function pair(expected: JsonObject[], found: Json[]) {
  const takenBy = new Map<number, JsonObject>();
  const place = (wanted: JsonObject, tried: Set<number>): boolean =>
    found.some((record, index) => {
      if (tried.has(index) || !has(record, wanted)) return false;
      const holder = takenBy.get(index);
      if (holder && !place(holder, tried.add(index))) return false;
      takenBy.set(index, wanted);
      return true;
    });
  const missing = expected.filter((wanted) => !place(wanted, new Set()));
  return { missing, extra: found.filter((_, index) => !takenBy.has(index)) };
}
