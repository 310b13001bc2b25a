// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the config's own syntax for variables
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, damaged } from "../../../test/support/arbitraries.ts";
import { textWithVariables } from "./variables.ts";

const name = fc.constantFrom("A", "B_2", "a", "constructor", "toString", "__proto__");
const value = fc.oneof(anyText, fc.constantFrom("", "${A}", "$&", "$1", "}"));
const variables = fc.array(fc.tuple(name, value), { maxLength: 4 }).map((entries) => new Map(entries));

const piece = fc.oneof(
  fc.record({ literal: anyText.filter((text) => !text.includes("$")) }),
  fc.record({ name }),
  fc.record({ name, fallback: anyText.filter((text) => !/\}|\$\{/.test(text)) }),
);
const written = (pieces) =>
  pieces
    .map(
      ({ literal, name, fallback }) =>
        literal ?? `\${${name}${fallback === undefined ? "" : `:-${fallback}`}}`,
    )
    .join("");

const expand = (text, set) => textWithVariables(Object.fromEntries(set)).safeParse(text);

test("a variable is replaced once by its value or its fallback, and each that is missing is named", () => {
  fc.assert(
    fc.property(fc.array(piece), variables, (pieces, set) => {
      const values = pieces.map(
        ({ literal, name, fallback }) =>
          literal ?? (fallback === undefined ? set.get(name) : set.get(name) || fallback),
      );
      const missing = pieces.filter((_, index) => values[index] === undefined);
      const { data, error } = expand(written(pieces), set);
      expect(error?.issues.map(({ message }) => message) ?? []).toEqual(
        missing.map(({ name }) => `needs the environment variable ${name}; set it`),
      );
      if (missing.length === 0) expect(data).toBe(values.join(""));
    }),
  );
});

test("a variable within a fallback is refused, and never half replaced", () => {
  fc.assert(
    fc.property(name, name, variables, (outer, inner, set) => {
      expect(expand(`\${${outer}:-\${${inner}}}`, set).error?.issues[0].message).toContain(
        "within the fallback",
      );
    }),
  );
});

test("damaged text is refused with a reason, or shows no variable that it does not name", () => {
  const texts = damaged(fc.array(piece).map(written), ["$", "{", "}", "${", ":-", ":", "\n"]);
  fc.assert(
    fc.property(texts, (text) => {
      const { data, error } = expand(text, [["A", "<value of A>"]]);
      if (error) return void expect(error.issues[0].message).toMatch(/variable/);
      expect(data).not.toMatch(/native code|\[object/);
      if (!/\$\{A[:}]/.test(text)) expect(data).not.toContain("<value of A>");
      if (!text.includes("${")) expect(data).toBe(text);
    }),
  );
});
