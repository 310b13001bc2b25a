// The console bundles this file, so it imports no schema.
import { isNumber, isSafeNumber } from "lossless-json";
import type { Json } from "./json.ts";
import { NUMBER_MARK, rawNumber } from "./raw-number.ts";

/**
 * A JSON number that a JavaScript number would change, such as an id of 19 digits. `String` gives its digits, and
 * `JSON.stringify` writes them as a number, so it passes whole through any library that serialises it.
 */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    if (!isNumber(digits))
      throw new TypeError(`${JSON.stringify(digits)} is not a number as JSON writes one.`);
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): unknown {
    return rawNumber(this.digits);
  }
}

/** Whether a JavaScript number would change the number that is written so. */
export const wouldBeRounded = (digits: string) => !isSafeNumber(digits);

/** Only a number with an exponent or more than 15 digits can be changed. This also matches within strings. */
const LONG_NUMBER = /(?:^|[\s:,[])(-?[\d.]{16,}(?:e[+-]?\d+)?|-?[\d.]+e[+-]?\d+)/gi;

export function mayNeedExactNumbers(text: string): boolean {
  for (const [, digits = ""] of text.matchAll(LONG_NUMBER)) if (wouldBeRounded(digits)) return true;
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
