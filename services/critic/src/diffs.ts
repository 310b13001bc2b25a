import type { Repository } from "@tercet/workspace";

const MAX_BYTES = { all: 8 * 1024 * 1024, binary: 64 * 1024 };
const BINARIES_OPENED = 100;
/** Of a file that is really binary, more than this share is no text. */
const NOISE = 0.1;

/** Git heads a hunk with an earlier line, cut at 80 bytes. Half of a secret could not be recognised, so a long one goes. */
const HUNK_HEADING = /^(@@ [-+\d, ]+ @@)( .*)$/gm;
const LONGEST_WHOLE_HEADING_BYTES = 76;

const withoutCutHeadings = (diff: string) =>
  diff.replace(HUNK_HEADING, (line, range: string, heading: string) =>
    Buffer.byteLength(heading) > LONGEST_WHOLE_HEADING_BYTES ? range : line,
  );

export interface FileDiff {
  path: string;
  diff: string;
}

export async function diffsOf(repository: Repository, from: string, to: string): Promise<FileDiff[]> {
  const diffs = String(await repository.patch(from, to, { maxBytes: MAX_BYTES.all }))
    .split(/^(?=diff --git )/m)
    .filter(Boolean)
    .map((diff) => ({ path: /^diff --git .* "?b\/(.*?)"?$/m.exec(diff)?.[1] ?? "", diff }));

  // One NUL in a comment makes a file binary to git, and would hide a change to code.
  for (const file of diffs.filter(({ diff }) => /^Binary files /m.test(diff)).slice(0, BINARIES_OPENED)) {
    const text = String(
      await repository.patchAsText(from, to, { path: file.path, maxBytes: MAX_BYTES.binary }),
    );
    const noise = text.match(/[\0\uFFFD]/g)?.length ?? 0;
    if (noise < text.length * NOISE) file.diff = text;
  }
  return diffs.map(({ path, diff }) => ({ path, diff: withoutCutHeadings(diff) }));
}
