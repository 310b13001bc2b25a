import { StringDecoder } from "node:string_decoder";
import { InputError, messageOf } from "@tercet/base";
import { compilePattern, WorkBudget } from "@tercet/matching";

// Git's own regex engine can use gigabytes on a pattern of twenty characters, and its work cannot be counted.
// So git only lists candidate lines, and the pattern is run here. The candidates are all lines, or for a
// plain-text pattern the lines that contain the text.

interface Search {
  pattern: string;
  ignore_case?: boolean;
}

/**
 * This budget charges nothing for reading text, so that a workspace of any size can be searched. Text is read
 * one chunk at a time, so other work is not held up.
 */
class AutomatonBudget extends WorkBudget {
  override spendOnReading(): void {}
}

/** The arguments that make git list every line that may match, in the format that `matchingLines` reads. */
export function gitGrepArguments({ pattern, ignore_case }: Search): string[] {
  const isPlainText = /^[\w "',/:;<=>@#%&!~-]*$/.test(pattern);
  return ["grep", ignore_case ? "-InzFi" : "-InzF", "-e", isPlainText ? pattern : ""];
}

/** Yields each matching line as `path:line:text`, with its line end. */
export async function* matchingLines(
  search: Search,
  candidates: AsyncIterable<Buffer>,
): AsyncIterable<string> {
  const pattern = withErrorsAsInputErrors(() => compilePattern(inRe2Syntax(search)));
  const budget = new AutomatonBudget(Infinity);
  const decoder = new StringDecoder();
  let unread = "";
  for await (const chunk of candidates) {
    unread += decoder.write(chunk);
    if (!chunk.includes("\n")) continue;
    let readUpTo = 0;
    for (const [whole, path, line, text = ""] of unread.matchAll(/([^\0]*)\0(\d+)\0([^\n]*)\n/gy)) {
      readUpTo += whole.length;
      if (withErrorsAsInputErrors(() => pattern.test(text, budget))) yield `${path}:${line}:${text}\n`;
    }
    unread = unread.slice(readUpTo);
  }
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
