import type { Repository } from "@tercet/workspace";

/** This is more than the critic's model can be given, so a diff that is cut off here is never taken for a whole one. */
const MAX_DIFF_BYTES = 16 * 1024 * 1024;
const BINARY_SAMPLE_BYTES = 64 * 1024;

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

export async function readDiffs(repository: Repository, from: string, to: string): Promise<Diffs> {
  if (from === to) return { source: [], generated: [] };
  const read = (magic: string) =>
    readDiffsOf(repository, { from, to, pathspecs: GENERATED_FILES.map((glob) => `:(${magic})**/${glob}`) });
  return { source: await read("glob,exclude"), generated: await read("glob") };
}

async function readDiffsOf(
  repository: Repository,
  { from, to, pathspecs }: { from: string; to: string; pathspecs: string[] },
): Promise<FileDiff[]> {
  const patch = await repository.readPatch(from, to, { maxBytes: MAX_DIFF_BYTES, pathspecs });
  const diffs = String(patch)
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean)
    .map((diff) => ({ path: /^diff --git .* "?b\/(.*?)"?$/m.exec(diff)?.[1] ?? "", diff }));

  // A single NUL in a comment makes git treat a file as binary, which would hide a change to code. So such
  // files are read again as text.
  let bytesLeft = MAX_DIFF_BYTES - patch.length;
  for (const file of diffs.filter(({ diff }) => /\nBinary files /.test(diff))) {
    if (bytesLeft < 0) break;
    const readText = async (maxBytes: number) =>
      String(await repository.readTextPatch(from, to, { path: file.path, maxBytes }));
    const sample = await readText(BINARY_SAMPLE_BYTES);
    if ((sample.match(/[\0\uFFFD]/g)?.length ?? 0) >= sample.length * BINARY_CHARACTER_SHARE) continue;
    file.diff = await readText(bytesLeft);
    bytesLeft -= file.diff.length;
  }
  return diffs.map(({ path, diff }) => ({ path, diff: withoutTruncatedHeadings(diff) }));
}
