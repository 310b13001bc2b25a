import { withCommas } from "@tercet/base";
import { OverLimitError } from "../work-budget.ts";

export const MAX_PATTERN_SIZE = 10_000;
const MAX_GROUP_DEPTH = 30;
/** RE2's own limit, on one count and on the product of nested ones. */
const MAX_REPETITIONS = 1_000;

/** A class such as `\pL` stands for hundreds of ranges, which its repetitions share. */
const UNICODE_CLASS_SIZE = 50;
/** So many characters within brackets, or code points whose case is folded, cost as much as one character elsewhere. */
const BULK = 200;

const ESCAPE = String.raw`\\[xpP]\{[^{}]*\}|\\.`;
const CLASS = String.raw`\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]?`;
/** Flags and an empty quotation match nothing, so a count after them goes to the part before. */
const NOTHING = String.raw`\(\?[a-zU-]*\)|\\Q\\E`;
const COUNT = String.raw`\{(0|[1-9]\d*)(?:,(0|[1-9]\d*)?)?\}`;
const TOKEN = new RegExp(String.raw`${NOTHING}|\\Q.*?(?:\\E|$)|${ESCAPE}|${CLASS}|${COUNT}|.`, "gsu");
const IS_NOTHING = new RegExp(`^(?:${NOTHING})$`);
const RANGE = new RegExp(`(${ESCAPE}|.)(?:-(${ESCAPE}|.))?`, "gsu");

/** A group, or one thing that a count can follow. */
interface Part {
  size: number;
  /** How many times its most repeated piece stands in it. */
  repetitions: number;
}

/**
 * A pattern's length with its counted repetitions written out, which is what compiling it costs. It is known before
 * any engine sees the pattern. Throws when that is over the limit.
 */
export function sizeOfPattern(pattern: string): number {
  const size = pattern.length > MAX_PATTERN_SIZE ? Infinity : sizeWrittenOut(pattern);
  if (size <= MAX_PATTERN_SIZE) return size;
  throw new OverLimitError(
    `the pattern is over the limit of ${withCommas(MAX_PATTERN_SIZE)} characters, with its counted repetitions written out`,
  );
}

function sizeWrittenOut(pattern: string): number {
  const mayFoldCase = /\(\?[a-zU]*i/.test(pattern);
  const outerGroups: Part[][] = [];
  let parts: Part[] = [];
  let surcharge = 0;
  for (const [token, least, most] of pattern.matchAll(TOKEN)) {
    const last = parts.at(-1);
    if (token === "(") {
      if (outerGroups.push(parts) > MAX_GROUP_DEPTH)
        throw new OverLimitError(`the pattern's groups are nested beyond the limit of ${MAX_GROUP_DEPTH}`);
      parts = [];
    } else if (token === ")") {
      const group = joined(parts);
      parts = outerGroups.pop() ?? [];
      parts.push({ ...group, size: group.size + 2 });
    } else if (last && least !== undefined) {
      const count = Math.max(Number(least), Number(most ?? 0), 1);
      last.size *= count;
      last.repetitions *= count;
      if (last.repetitions > MAX_REPETITIONS)
        throw new Error(`${token} repeats something more than ${withCommas(MAX_REPETITIONS)} times in all`);
    } else if (last && "*+?".includes(token)) {
      last.size++;
    } else if (token.startsWith("\\Q") && token !== "\\Q\\E") {
      parts.push({ size: token.length, repetitions: 1 });
    } else if (!IS_NOTHING.test(token)) {
      const unicodeClasses = token.match(/\\p/gi)?.length ?? 0;
      surcharge += unicodeClasses * UNICODE_CLASS_SIZE;
      if (mayFoldCase && token.startsWith("[")) surcharge += codePointsInRanges(token) / BULK;
      parts.push({ size: 1 + Math.floor(token.length / BULK), repetitions: 1 });
    }
  }
  return Math.ceil(Math.max(pattern.length, joined([outerGroups, parts].flat(2)).size) + surcharge);
}

function joined(parts: Part[]): Part {
  return {
    size: parts.reduce((sum, { size }) => sum + size, 0),
    repetitions: parts.reduce((most, { repetitions }) => Math.max(most, repetitions), 1),
  };
}

/** The engine folds the case of a range one code point at a time, up to the last one that has a case. */
function codePointsInRanges(characterClass: string): number {
  const lastWithCase = 0x1e943;
  const codePoint = (written: string) =>
    Math.min(
      written.startsWith("\\x{")
        ? Number.parseInt(written.slice(3), 16) || 0
        : ([...written].at(-1)?.codePointAt(0) ?? 0),
      lastWithCase,
    );
  return [...characterClass.matchAll(RANGE)].reduce(
    (sum, [, from = "", to = from]) => sum + Math.max(codePoint(to) - codePoint(from), 0),
    0,
  );
}
