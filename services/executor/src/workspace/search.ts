import { StringDecoder } from "node:string_decoder";
import { compilePattern, InputError, messageOf, WorkBudget } from "@tercet/contracts";

// git's own engine can take gigabytes over a pattern of twenty characters, and cannot be made to count its work.
// So git only lists the lines, or those with some plain text, and the pattern is run here.

export interface Search {
  pattern: string;
  ignore_case?: boolean;
}

/** Reading is free, so that a workspace of any size can be searched. It is done a chunk at a time, between other work. */
class AutomatonBudget extends WorkBudget {
  override spendOnReading(): void {}
}

/** The arguments with which git lists every line that may match, as `matchingLines` reads them. */
export function candidateListing({ pattern, ignore_case }: Search): string[] {
  const isPlainText = /^[\w "',/:;<=>@#%&!~-]*$/.test(pattern);
  return ["grep", ignore_case ? "-InzFi" : "-InzF", "-e", isPlainText ? pattern : ""];
}

/** Each as `path:line:text`, with its line end. */
export async function* matchingLines(
  search: Search,
  candidates: AsyncIterable<Buffer>,
): AsyncIterable<string> {
  const pattern = refusing(() => compilePattern(inRe2Syntax(search)));
  const budget = new AutomatonBudget(Infinity);
  const decoder = new StringDecoder();
  let unread = "";
  for await (const chunk of candidates) {
    unread += decoder.write(chunk);
    if (!chunk.includes("\n")) continue;
    let readUpTo = 0;
    for (const [whole, path, line, text = ""] of unread.matchAll(/([^\0]*)\0(\d+)\0([^\n]*)\n/gy)) {
      readUpTo += whole.length;
      if (refusing(() => pattern.test(text, budget))) yield `${path}:${line}:${text}\n`;
    }
    unread = unread.slice(readUpTo);
  }
}

function refusing<Result>(act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    throw new InputError(`The search could not be made: ${messageOf(error)}. Use a simpler pattern.`);
  }
}

const RE2_SPELLINGS: Record<string, string> = { "\\<": "\\b", "\\>": "\\b", "{,": "{0,", "\n": "|" };

/** What `grep -E` writes in another way. */
function inRe2Syntax({ pattern, ignore_case }: Search): string {
  const respelt = pattern.replace(/\\.|\[\^?\]|\{,(?=\d+\})|\n/gs, (token) =>
    // A `]` that comes first within brackets is itself.
    token.startsWith("[") ? token.replace("]", "\\]") : (RE2_SPELLINGS[token] ?? token),
  );
  return ignore_case ? `(?i)${respelt}` : respelt;
}
