import { decodeText } from "@tercet/base";
import { type Repository, readObjects } from "@tercet/workspace";
import { EvidenceTooLargeError } from "../evidence/parts.ts";

/** This is more than the critic's model can be given, so a diff that is cut off here is never taken for a whole one. */
const MAX_DIFF_BYTES = 16 * 1024 * 1024;
const BINARY_SAMPLE_LENGTH = 64 * 1024;
/** Each one costs a few git processes. */
const MAX_TEXTS_TAKEN_FOR_BINARY = 400;

const BINARY_LINE = /\nBinary files [^\n]*\n/;
const SHOWN_AS_TEXT =
  "\nA version of this file is UTF-16 or has NUL bytes. Only changes to its text are shown.\n";
const INDEX_LINE = /\nindex ([0-9a-f]{40})\.\.([0-9a-f]{40})[^\n]*/;

/** Files that programs write. They come last, so that a large one cannot keep the critic from the source. */
const GENERATED_FILES = [
  ...["*.lock", "*.lockfile", "*-lock.json", "*.lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "go.sum"],
  ...["*.min.js", "*.min.css", "*.map", "*.snap", "*.generated.*", "*.pb.go", "*_pb2.py"],
  ...["dist/**", "vendor/**", "node_modules/**", "generated/**", "__generated__/**"],
];
/** A file counts as really binary if at least this share of its characters are not text. */
const BINARY_CHARACTER_SHARE = 0.1;

/**
 * Git heads each hunk with an earlier line of the file, truncated at 80 bytes. Half of a secret would not be
 * recognised and redacted, so a heading that may have been truncated is removed.
 */
const HUNK_HEADING = /^(@@ [-+\d, ]+ @@)( .*)$/gm;
const LONGEST_WHOLE_HEADING_BYTES = 76;

const withoutTruncatedHeadings = (diff: string) =>
  diff.replace(HUNK_HEADING, (line, range: string, heading: string) =>
    Buffer.byteLength(heading) > LONGEST_WHOLE_HEADING_BYTES ? range : line,
  );

export interface FileDiff {
  path: string;
  diff: string;
}

export interface Diffs {
  source: FileDiff[];
  /** Lock files, bundles and the like. */
  generated: FileDiff[];
}

export const NO_DIFFS: Diffs = { source: [], generated: [] };

export async function readDiffs(repository: Repository, from: string, to: string): Promise<Diffs> {
  if (from === to) return NO_DIFFS;
  const read = (magic: string) =>
    readDiffsOf(repository, { from, to, pathspecs: GENERATED_FILES.map((glob) => `:(${magic})**/${glob}`) });
  return { source: await read("glob,exclude"), generated: await read("glob") };
}

async function readDiffsOf(
  repository: Repository,
  { from, to, pathspecs }: { from: string; to: string; pathspecs: string[] },
): Promise<FileDiff[]> {
  const patch = await repository.readPatch(from, to, { maxBytes: MAX_DIFF_BYTES, pathspecs, fullIds: true });
  const sections = String(patch)
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean);
  const texts = await readTextsTakenForBinary(repository, sections);
  const diffs: FileDiff[] = [];
  for (const section of sections) {
    const [before = "", after = ""] = objectsOfBinaryFile(section);
    const text = isAbsent(after) && texts.has(before) ? "" : texts.get(after);
    const diff =
      text === undefined
        ? section
        : section.replace(BINARY_LINE, SHOWN_AS_TEXT) +
          (await repository.readHunksBetween(texts.get(before) ?? "", text));
    const path = /^diff --git .* "?b\/(.*?)"?$/m.exec(diff)?.[1] ?? "";
    diffs.push({
      path,
      diff: withoutTruncatedHeadings(
        diff.replace(INDEX_LINE, (line) => (line.endsWith(" 120000") ? "\nsymbolic link" : "")),
      ),
    });
  }
  return diffs;
}

const isAbsent = (object: string) => /^0+$/.test(object);

function objectsOfBinaryFile(section: string): string[] {
  return (BINARY_LINE.test(section) && INDEX_LINE.exec(section)?.slice(1)) || [];
}

/**
 * Git takes a file for binary if it is UTF-16, or has a single NUL in a comment. That would hide a change to code. This
 * returns the text of each such version of a file, by its git object.
 */
async function readTextsTakenForBinary(
  repository: Repository,
  sections: string[],
): Promise<Map<string, string>> {
  const objects = new Set(sections.flatMap(objectsOfBinaryFile).filter((id) => !isAbsent(id)));
  const texts = new Map<string, string>();
  let bytes = 0;
  for await (const [object, data] of readObjects(repository, [...objects])) {
    const text = decodeText(data) ?? String(data.subarray(0, MAX_DIFF_BYTES)).replaceAll("\0", "");
    const sample = text.slice(0, BINARY_SAMPLE_LENGTH);
    const nonText = sample.match(/[^\P{Cc}\s]|\uFFFD/gu)?.length ?? 0;
    if (data.length > 0 && nonText >= sample.length * BINARY_CHARACTER_SHARE) continue;
    texts.set(object, text);
    bytes += data.length;
    if (texts.size > MAX_TEXTS_TAKEN_FOR_BINARY || bytes > MAX_DIFF_BYTES)
      throw new EvidenceTooLargeError(
        "Too much of the change is text that git takes for binary, such as UTF-16.",
      );
  }
  return texts;
}
