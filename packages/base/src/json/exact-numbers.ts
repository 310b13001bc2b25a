import { isNumber, isSafeNumber } from "lossless-json";
import { rawNumber } from "./raw-number.ts";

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
