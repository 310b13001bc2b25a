import { buffer } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { countWithNoun, decodeText, InputError, messageOf } from "@tercet/base";
import { compilePattern, WorkBudget } from "@tercet/matching";
import { readObjects } from "@tercet/workspace";
import type { FileToolContext, FileToolReply } from "./file-tool.ts";
import { withoutEnding } from "./line-endings.ts";
import { describePaths, readListing, streamTreeListing } from "./listing.ts";

// Git's own regex engine can use gigabytes on a pattern of twenty characters, and its work cannot be counted. It cannot
// read UTF-16 either. So git only supplies the files, and the pattern is run here.

/** A file is searched as one string, and a string cannot be much longer. */
const MAX_SEARCHED_BYTES = 256 * 1024 * 1024;
const LINES_BETWEEN_PAUSES = 5_000;

interface Search {
  pattern: string;
  path?: string;
  ignore_case?: boolean;
}

/**
 * This budget charges nothing for reading text, so that a workspace of any size can be searched. The search pauses now
 * and then, so other work is not held up.
 */
class AutomatonBudget extends WorkBudget {
  override spendOnReading(): void {}
}

/** Gives each matching line as `path:line:text`, and a note on the files in which a match may have been missed. */
export async function searchFiles(search: Search, context: FileToolContext): Promise<FileToolReply> {
  const isMatch = lineMatcherOf(search);
  // Plain text is much quicker to look for in a whole file than line by line.
  const isPlainText = /^[\w "',/:;<=>@#%&!~-]*$/.test(search.pattern);
  const plainText = new RegExp(isPlainText ? search.pattern : "", search.ignore_case ? "iu" : "");
  const allFiles = await listFiles(search.path ?? ".", context);
  const files = allFiles.filter(({ size }) => size <= MAX_SEARCHED_BYTES);
  const undecodablePaths: string[] = [];
  const binaryPaths: string[] = [];

  async function* matchingLines(): AsyncIterable<string> {
    let fileIndex = 0;
    const ids = files.map(({ id }) => id);
    for await (const [, bytes] of readObjects(context.repository, ids)) {
      context.signal.throwIfAborted();
      const path = files[fileIndex++]?.path ?? "";
      const decoded = decodeText(bytes);
      const isBinary = decoded === undefined && bytes.includes(0);
      if (decoded === undefined) (isBinary ? binaryPaths : undecodablePaths).push(path);
      const text = isBinary ? "" : (decoded ?? String(bytes));
      if (text === "" || !plainText.test(text)) continue;
      for (let start = 0, number = 1; start < text.length; number++) {
        const end = text.indexOf("\n", start) + 1 || text.length;
        const line = withoutEnding(text.slice(start, end));
        if (plainText.test(line) && isMatch(line)) yield `${path}:${number}:${line}\n`;
        if (number % LINES_BETWEEN_PAUSES === 0) await setImmediate(undefined, { signal: context.signal });
        start = end;
      }
    }
  }

  const text = (await readListing(matchingLines())) || "Nothing matches.";
  const largePaths = allFiles.filter(({ size }) => size > MAX_SEARCHED_BYTES).map(({ path }) => path);
  const notes = [
    undecodablePaths.length > 0 &&
      `These files are not UTF-8, so their other bytes match nothing and are shown as \uFFFD: ${describePaths(undecodablePaths)}.`,
    binaryPaths.length > 0 &&
      `Not searched: ${countWithNoun(binaryPaths.length, "file")} of binary data or of text that cannot be decoded, such as ${binaryPaths[0]}.`,
    largePaths.length > 0 && `Not searched, because they are over 256 MiB: ${describePaths(largePaths)}.`,
  ];
  return { text, note: notes.filter(Boolean).join(" ") || undefined };
}

/** Symbolic links are left out. */
async function listFiles(path: string, context: FileToolContext) {
  const listing = String(await buffer(streamTreeListing(["-z", "--long"], path, context)));
  return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)]
    .filter(([, mode]) => mode?.startsWith("100"))
    .map(([, , id = "", size, path = ""]) => ({ id, size: Number(size), path }));
}

function lineMatcherOf(search: Search): (line: string) => boolean {
  const pattern = withErrorsAsInputErrors(() => compilePattern(inRe2Syntax(search)));
  const budget = new AutomatonBudget(Infinity);
  return (line) => withErrorsAsInputErrors(() => pattern.test(line, budget));
}

function withErrorsAsInputErrors<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw new InputError(`The search could not be made: ${messageOf(error)}. Use a simpler pattern.`);
  }
}

const RE2_SPELLINGS: Record<string, string> = { "\\<": "\\b", "\\>": "\\b", "{,": "{0,", "\n": "|" };

/** Translates the syntax of `grep -E` where RE2 differs. */
function inRe2Syntax({ pattern, ignore_case }: Search): string {
  const translated = pattern.replace(/\\.|\[\^?\]|\{,(?=\d+\})|\n/gs, (token) =>
    // A `]` that comes first within brackets is a literal character.
    token.startsWith("[") ? token.replace("]", "\\]") : (RE2_SPELLINGS[token] ?? token),
  );
  return ignore_case ? `(?i)${translated}` : translated;
}
