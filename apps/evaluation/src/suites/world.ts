import { cp, lstat, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  asText,
  canonicalJson,
  excerpt,
  isJsonObject,
  type Json,
  type JsonObject,
  tryParseJson,
} from "@tercet/base";
import { decodeSavedFile } from "@tercet/config";
import { normalizeWorkspacePath } from "@tercet/contracts";
import { removeFolder, resolveFolder, type Sandbox } from "@tercet/workspace";
import type { Expectation, Files, WorldCase } from "./suite.ts";

// A case's world is a folder. The case's tool servers keep their state in that folder, and only the folder is
// graded.

const OUTPUT_EXCERPT = 500;

export async function writeWorld(
  { world, files }: Pick<WorldCase, "world" | "files">,
  folder: string,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  if (world) await cp(await resolveFolder(world), folder, { recursive: true, verbatimSymlinks: true });
  await writeFiles(files, folder);
}

async function writeFiles(files: Files, folder: string): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    const parts = normalizeWorkspacePath(name).split("/");
    // The run may have left a symbolic link on the path. The link is removed, so that nothing is written
    // outside the world.
    for (const index of parts.keys()) {
      const path = join(folder, ...parts.slice(0, index + 1));
      const found = await lstat(path).catch(() => undefined);
      if (found && (!found.isDirectory() || index === parts.length - 1)) await rm(path, { recursive: true });
    }
    await mkdir(dirname(join(folder, ...parts)), { recursive: true });
    await writeFile(join(folder, ...parts), asText(content));
  }
}

interface GradingDeps {
  /** The folder of the world as the run left it. */
  folder: string;
  /** The folder of the world as it was before the run. */
  before: string;
  sandbox: Sandbox;
  signal: AbortSignal;
}

interface WorldGrade {
  /** A problem for each expectation that is not met. */
  problems: string[];
  /** How many records the run wrote that it should not have, and how many files it should have left alone. */
  wrong_writes: number;
}

interface FileGrade {
  problems: string[];
  /** Each wrong write has a name, so that it is counted once however many expectations find it. */
  wrongWrites?: string[];
}

/** Commands run last, because they may change the world. */
export async function gradeWorld(expectations: Expectation[], grading: GradingDeps): Promise<WorldGrade> {
  const fileGrades: FileGrade[] = [];
  for (const expectation of expectations)
    if (expectation.file) fileGrades.push(await gradeFile(expectation, grading));
  const problems = fileGrades.flatMap((grade) => grade.problems);
  for (const { command, files = {} } of expectations) {
    if (!command) continue;
    await writeFiles(files, grading.folder);
    const home = await mkdtemp(join(tmpdir(), "tercet-home-"));
    const { ok, ending, output } = await grading.sandbox
      .run(command, {
        root: grading.folder,
        home,
        signal: grading.signal,
      })
      .finally(() => removeFolder(home));
    if (!ok) problems.push(`${command} ${ending}: ${excerpt(output.trim(), OUTPUT_EXCERPT)}`);
  }
  return { problems, wrong_writes: new Set(fileGrades.flatMap(({ wrongWrites = [] }) => wrongWrites)).size };
}

async function gradeFile(
  { file = "", records, where = {}, contains }: Expectation,
  { folder, before }: GradingDeps,
): Promise<FileGrade> {
  const path = normalizeWorkspacePath(file);
  const readFrom = (root: string) => readFile(join(root, path)).catch(() => undefined);
  const [bytes, original] = [await readFrom(folder), await readFrom(before)];
  if (!records && !contains) {
    if (!original) return { problems: [`${file} is not in the world that the case starts with`] };
    return bytes?.equals(original)
      ? { problems: [] }
      : { problems: [`${file} was changed`], wrongWrites: [path] };
  }
  const text = textOf(bytes);
  if (text === undefined)
    return { problems: [`${file} cannot be graded, since it is not UTF-8 text. Have it written as UTF-8.`] };
  if (!records)
    return {
      problems: contains && text.includes(contains) ? [] : [`${file} lacks ${JSON.stringify(contains)}`],
    };

  const found = recordsIn(text);
  if (!found) return { problems: [`${file} is neither JSON nor JSON Lines`] };
  const { missing, extraIndexes } = matchRecords(records, found, where);
  // A record that was there from the start may be one that the run failed to remove, but the run did not write it.
  const oldIndexes = indexesOfOldRecords(found, recordsIn(textOf(original) ?? "") ?? []);
  return {
    problems: [
      ...missing.map((record) => `${file} lacks ${JSON.stringify({ ...where, ...record })}`),
      ...extraIndexes.map(
        (index) => `${file} should not have ${excerpt(JSON.stringify(found[index]), OUTPUT_EXCERPT)}`,
      ),
    ],
    wrongWrites: extraIndexes.filter((index) => !oldIndexes.has(index)).map((index) => `${path}/${index}`),
  };
}

/** Of several equal records, the first ones are taken to be the old ones. */
function indexesOfOldRecords(records: Json[], oldRecords: Json[]): Set<number> {
  const copiesLeft = new Map<string, number>();
  for (const text of oldRecords.map((record) => canonicalJson(record)))
    copiesLeft.set(text, (copiesLeft.get(text) ?? 0) + 1);
  const indexes = new Set<number>();
  for (const [index, record] of records.entries()) {
    const text = canonicalJson(record);
    const copies = copiesLeft.get(text) ?? 0;
    if (copies > 0) indexes.add(index);
    copiesLeft.set(text, copies - 1);
  }
  return indexes;
}

/** A file that was never written counts as empty. */
function textOf(bytes: Uint8Array = new Uint8Array()): string | undefined {
  try {
    return decodeSavedFile(bytes, "");
  } catch {
    return undefined;
  }
}

function recordsIn(text: string): Json[] | undefined {
  const whole = tryParseJson(text);
  if (whole !== undefined) return Array.isArray(whole) ? whole : [whole];
  const lines = text
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map(tryParseJson);
  return lines.every((line) => line !== undefined) ? lines : undefined;
}

export function hasFields(record: Json, fields: JsonObject): boolean {
  return (
    isJsonObject(record) &&
    Object.entries(fields).every(([key, value]) => canonicalJson(record[key]) === canonicalJson(value))
  );
}

/**
 * Pairs as many expectations with records as possible, so that a loose expectation never uses up the record
 * that an exact expectation needs.
 */
function matchRecords(expected: JsonObject[], found: Json[], where: JsonObject) {
  const candidates = [...found.entries()].filter(([, record]) => hasFields(record, where));
  const expectationByRecord = new Map<number, JsonObject>();
  const assign = (expectation: JsonObject, triedIndexes: Set<number>): boolean =>
    candidates.some(([index, record]) => {
      if (triedIndexes.has(index) || !hasFields(record, expectation)) return false;
      const earlierExpectation = expectationByRecord.get(index);
      if (earlierExpectation && !assign(earlierExpectation, triedIndexes.add(index))) return false;
      expectationByRecord.set(index, expectation);
      return true;
    });
  const missing = expected.filter((expectation) => !assign(expectation, new Set()));
  const extraIndexes = candidates.map(([index]) => index).filter((index) => !expectationByRecord.has(index));
  return { missing, extraIndexes };
}
