import fc from "fast-check";
import { expect, test } from "vitest";
import { anyJson, anyText } from "../../../../test/support/arbitraries.ts";
import { fillReferences, pointersIn, pointerTokensOf, referencesIn, valueAt } from "./pointer.ts";

const pointerTo = (tokens) =>
  tokens.map((token) => `/${token.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

/** Every part of a value, by its pointer. */
const partsOf = (value, path = []) => [
  [pointerTo(path), value],
  ...Object.entries(value && typeof value === "object" ? value : {}).flatMap(([key, part]) =>
    partsOf(part, [...path, key]),
  ),
];

test("any keys can be written as a pointer, and read back", () => {
  fc.assert(
    fc.property(fc.array(anyText), (tokens) => {
      const pointer = pointerTo(["input", ...tokens]);
      expect(pointerTokensOf(pointer)).toEqual(["input", ...tokens]);
    }),
  );
});

test("a pointer reaches every part of a value, and nothing that is not a part", () => {
  fc.assert(
    fc.property(anyJson, anyText, (value, further) => {
      const parts = new Map(partsOf(value));
      for (const [pointer, part] of parts) {
        expect(valueAt(value, pointerTokensOf(pointer))).toBe(part);
        const longer = pointer + pointerTo([further]);
        expect(valueAt(value, pointerTokensOf(longer))).toBe(parts.get(longer));
      }
    }),
  );
});

test("a reference is filled with its value untouched, and the rest is left as it is", () => {
  const plain = anyJson.filter((value) => referencesIn(value).length === 0);
  fc.assert(
    fc.property(plain, anyJson, (beside, data) => {
      const template = [beside, { deep: { $from: "/input/a" } }];
      expect(pointersIn(template)).toEqual(["/input/a"]);
      const filled = fillReferences(template, { "/input/a": data });
      expect(JSON.stringify(filled)).toBe(JSON.stringify([beside, { deep: data }]));
    }),
  );
});

test("a reference to anything that was not given is filled with null", () => {
  fc.assert(
    fc.property(anyJson, ($from) => {
      expect(pointersIn({ $from })).toEqual([expect.any(String)]);
      expect(fillReferences({ $from }, {})).toBeNull();
    }),
  );
});
