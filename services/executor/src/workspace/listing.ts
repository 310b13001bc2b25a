import { safeRelativePath } from "@tercet/workspace";
import type { FileToolContext } from "./file-tool.ts";

const MAX_LISTING_BYTES = 1024 * 1024;
const MAX_NAMED_PATHS = 10;

/** Runs `git ls-tree` on the files under a path. */
export function streamTreeListing(
  flags: string[],
  path: string,
  { repository, tree, signal }: FileToolContext,
): AsyncIterable<Buffer> {
  const pathspec = safeRelativePath(path) === "." ? [] : [safeRelativePath(path)];
  return repository.git.stream(["--literal-pathspecs", "ls-tree", "-r", ...flags, tree, "--", ...pathspec], {
    signal,
  });
}

/** Collects the output as text, and stops reading once the output is over the limit. */
export async function readListing(output: AsyncIterable<Buffer | string>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytesLeft = MAX_LISTING_BYTES;
  for await (const chunk of output) {
    chunks.push(Buffer.from(chunk));
    bytesLeft -= Buffer.byteLength(chunk);
    if (bytesLeft < 0) break;
  }
  return `${Buffer.concat(chunks)}${bytesLeft < 0 ? "\n[There is more. Ask for less at a time.]" : ""}`.trimEnd();
}

export function describePaths(paths: string[]): string {
  const unnamedCount = paths.length - MAX_NAMED_PATHS;
  return `${paths.slice(0, MAX_NAMED_PATHS).join(", ")}${unnamedCount > 0 ? ` and ${unnamedCount} more` : ""}`;
}
