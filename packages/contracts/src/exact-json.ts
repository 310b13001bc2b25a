// The console bundles this file, so it imports no schema.
import { isNumber, isSafeNumber } from "lossless-json";
import type { Json } from "./json.ts";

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
    return enableRawJson()(this.digits);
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
  // Parsing with a reviver takes several times as long, and few texts need it.
  if (!mayNeedExactNumbers(text)) return JSON.parse(text);
  enableRawJson();
  return JSON.parse(text, (_key, value: unknown, { source = "" }: { source?: string } = {}) =>
    typeof value === "number" && wouldBeRounded(source) ? new ExactNumber(source) : value,
  );
}

/** A copy with the nearest JavaScript numbers, for a library that knows no others. Nothing is sent from it. */
export function roundedCopy<Value extends Json>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

type RawJson = (text: string) => unknown;

let rawJson: RawJson | undefined = Reflect.get(JSON, "rawJSON");

/** Node 20 keeps the standard `JSON.rawJSON`, and the reviver's `source`, behind a flag. Later versions have both. */
function enableRawJson(): RawJson {
  if (rawJson) return rawJson;
  const node = globalThis.process;
  if (!node)
    throw new RangeError("This browser would round a long number in this data. Use a newer browser.");
  node.getBuiltinModule("node:v8").setFlagsFromString("--harmony-json-parse-with-source");
  const enabled: RawJson = node.getBuiltinModule("node:vm").runInNewContext("JSON.rawJSON");
  rawJson = enabled;
  return enabled;
}
