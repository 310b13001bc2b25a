import { decodeText } from "@tercet/base";
import { changeOf, type Difference, safeRelativePath } from "@tercet/workspace";
import type { FileToolContext } from "./file-tool.ts";
import { redactKeepingLines } from "./line-numbers.ts";
import { readListing } from "./listing.ts";

/** Each one costs a few git processes. */
const MAX_FILES_COMPARED = 100;
const MAX_COMPARED_BYTES = 8 * 1024 * 1024;

const KIND_BY_MODE: Record<string, string> = {
  "100644": "a file",
  "100755": "an executable file",
  "120000": "a symbolic link",
};

/**
 * The step's changes under a path. Git's own patch is not used, because it hides changes to UTF-16, garbles other
 * encodings, and cuts secrets into pieces that cannot be redacted.
 */
export async function readStepDiff(given: string, context: FileToolContext): Promise<string> {
  const { repository, acceptedTree, tree, signal } = context;
  const path = safeRelativePath(given);
  const differences = (await repository.readDifferences({ tree: acceptedTree }, { tree })).filter(
    (difference) => path === "." || `${changeOf(difference).path}/`.startsWith(`${path}/`),
  );
  async function* sections(): AsyncIterable<string> {
    for (const [index, difference] of differences.entries()) {
      signal.throwIfAborted();
      const { change, path } = changeOf(difference);
      if (index === MAX_FILES_COMPARED)
        yield "The other files are only named. Give a path to see their changes.\n";
      yield `=== ${change} ${path}${describeKind(difference)}\n`;
      if (index < MAX_FILES_COMPARED) yield await readHunks(difference, context);
    }
  }
  return (await readListing(sections())) || `This step has changed no file${path === "." ? "" : " there"}.`;
}

function describeKind({ before, after }: Difference): string {
  return after && after.mode !== (before?.mode ?? "100644") ? `, now ${KIND_BY_MODE[after.mode]}` : "";
}

async function readHunks({ before, after }: Difference, { repository, redactor }: FileToolContext) {
  if (before?.id === after?.id) return "";
  const texts: string[] = [];
  for (const [version, entry] of Object.entries({ old: before, new: after })) {
    const bytes = entry
      ? await repository.git.run(["cat-file", "blob", entry.id], { maxBytes: MAX_COMPARED_BYTES })
      : Buffer.alloc(0);
    if (bytes.length > MAX_COMPARED_BYTES) return `The ${version} version is over the limit of 8 MiB.\n`;
    const text = decodeText(bytes);
    if (text === undefined) return `The ${version} version is binary, or text that is not UTF-8.\n`;
    texts.push(redactKeepingLines(text, redactor));
  }
  const hunks = await repository.readHunksBetween(texts[0] ?? "", texts[1] ?? "");
  return (
    hunks || (before && after ? "Only its encoding, its byte order mark or a secret has changed.\n" : "")
  );
}
