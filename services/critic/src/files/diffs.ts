import type { Repository } from "@tercet/workspace";

const MAX_BYTES = { all: 8 * 1024 * 1024, binary: 64 * 1024 };
const MAX_BINARY_FILES_REREAD = 100;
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

export async function readDiffs(repository: Repository, from: string, to: string): Promise<FileDiff[]> {
  const diffs = String(await repository.readPatch(from, to, { maxBytes: MAX_BYTES.all }))
    .split(/^(?=diff --git )/m)
    .filter(Boolean)
    .map((diff) => ({ path: /^diff --git .* "?b\/(.*?)"?$/m.exec(diff)?.[1] ?? "", diff }));

  // A single NUL in a comment makes git treat a file as binary, which would hide a change to code. So such
  // files are read again as text.
  for (const file of diffs
    .filter(({ diff }) => /^Binary files /m.test(diff))
    .slice(0, MAX_BINARY_FILES_REREAD)) {
    const text = String(
      await repository.readTextPatch(from, to, { path: file.path, maxBytes: MAX_BYTES.binary }),
    );
    const binaryCharacters = text.match(/[\0\uFFFD]/g)?.length ?? 0;
    if (binaryCharacters < text.length * BINARY_CHARACTER_SHARE) file.diff = text;
  }
  return diffs.map(({ path, diff }) => ({ path, diff: withoutTruncatedHeadings(diff) }));
}
