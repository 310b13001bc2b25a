import { ExactNumber, wouldBeRounded } from "./exact-numbers.ts";
import type { Json } from "./json.ts";
import { NUMBER_MARK } from "./raw-number.ts";

/**
 * Only a number with an exponent or more than 15 digits can be changed. This also matches within strings. It looks for
 * the first digit before it looks back, which takes half as long in prose.
 */
const LONG_NUMBER = /\d(?<=(?:^|[\s:,[])-?\d)(?:[\d.]{15,}(?:e[+-]?\d+)?|[\d.]*e[+-]?\d+)/gi;

export function mayNeedExactNumbers(text: string): boolean {
  for (const [digits] of text.matchAll(LONG_NUMBER)) if (wouldBeRounded(digits)) return true;
  return false;
}

/** `JSON.parse`, but a number that it would change becomes an `ExactNumber`. */
export function parseExactly<Value = Json>(text: string): Value {
  // This comes first in any case, so that an error speaks of the text as it was written.
  const rounded: Value = JSON.parse(text);
  // Parsing with a reviver takes several times as long, and few texts need it.
  if (!mayNeedExactNumbers(text)) return rounded;
  return JSON.parse(withLongNumbersMarked(text), (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(NUMBER_MARK)
      ? new ExactNumber(value.slice(NUMBER_MARK.length))
      : value,
  );
}

/** Node 20 shows a reviver only the rounded number, so each long one is made a string first. */
function withLongNumbersMarked(json: string): string {
  let isInString = false;
  return json.replace(/\\.|"|-?\d[\d.e+-]*/gi, (token) => {
    if (token === '"') isInString = !isInString;
    else if (!isInString && wouldBeRounded(token)) return `"${NUMBER_MARK}${token}"`;
    return token;
  });
}

/** A copy with the nearest JavaScript numbers, for a library that knows no others. Nothing is sent from it. */
export function roundedCopy<Value extends Json>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/** The parsed value, or `undefined` when the text is not JSON. */
export function tryParseJson(text: string): Json | undefined {
  // Most of what is not JSON is prose, and an exception costs more than parsing does.
  if (!/^\s*[-\d"[{tfn]/.test(text)) return undefined;
  try {
    return parseExactly(text);
  } catch {
    return undefined;
  }
}
