import fc from "fast-check";
import { expect, test } from "vitest";
import { ExactNumber } from "./exact-numbers.ts";
import { canonicalJson } from "./json.ts";
import { parseExactly } from "./parse.ts";

const ID = new ExactNumber("1234567890123456789");

test.each(["1234567890123456789", "-9007199254740993", "0.123456789012345678901", "1e400", "1E-400"])(
  "%s keeps its digits",
  (digits) => {
    expect(parseExactly(digits)).toEqual(new ExactNumber(digits));
    const text = `{"__proto__":[${digits}],"text":"€ ${digits}"}`;
    expect(canonicalJson(parseExactly(text))).toBe(text);
  },
);

test("every other number stays an ordinary one, beside a long one too", () => {
  const text = `[9007199254740991, 0.30000000000000004, 1.10, 1e3, 5e-324, 100.000000000000000000, ${ID}]`;
  expect(parseExactly(text)).toEqual([9007199254740991, 0.30000000000000004, 1.1, 1000, 5e-324, 100, ID]);
});

test("any JSON with any whole number in it is written as it was read", () => {
  const json = fc.jsonValue({ stringUnit: "grapheme" }).map((value) => JSON.stringify(value));
  const barelyTooLong = fc.bigInt({ min: 2n ** 53n, max: 10n ** 16n });
  fc.assert(
    fc.property(json, fc.oneof(fc.bigInt(), barelyTooLong), json, (before, number, after) => {
      const text = `[${before},${number},${after}]`;
      expect(JSON.stringify(parseExactly(text))).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(["é", "Зусе", "笔", "👩‍🔬", '\\"', "\\\\"])(
  "a long number is written whole after any amount of %s",
  (letter) => {
    for (let count = 0; count < 200; count++) {
      const text = `["${letter.repeat(count)}",${ID},"${letter} ${ID}",9007199254740993,1e400]`;
      expect(JSON.stringify(parseExactly(text))).toBe(text);
    }
  },
);

test("a long number is no excuse for what is not JSON", () => {
  expect(() => parseExactly(`{ ${ID}: 1 }`)).toThrow(SyntaxError);
  expect(() => parseExactly(`[0${ID}, ${ID}]`)).toThrow(SyntaxError);
});

test("nothing but a number can be made one", () => {
  expect(() => new ExactNumber('1,"admin":true')).toThrow("is not a number");
});
