import { canonicalJson, InputError } from "@tercet/base";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { anyJson, damaged, outcomeOf } from "../../../../test/support/arbitraries.ts";
import { parseStructured } from "./structured.ts";

/** A value in which some parts stand several times, so that it is written with anchors. */
const withSharedParts = fc
  .tuple(fc.array(anyJson, { minLength: 1, maxLength: 3 }), fc.array(fc.nat(), { maxLength: 6 }))
  .map(([parts, choices]) => {
    const shared = parts.map((part) => [part]);
    for (const choice of choices) shared.push({ first: shared[choice % shared.length], last: shared.at(-1) });
    return { input: shared };
  });

const yamlOf = (value) => stringify(value, { defaultStringType: "QUOTE_DOUBLE", lineWidth: 0 });

test("YAML with anchors is read as the value that was written, and so is JSON", () => {
  fc.assert(
    fc.property(withSharedParts, (value) => {
      expect(canonicalJson(parseStructured(yamlOf(value), "g.yaml"))).toBe(canonicalJson(value));
      expect(canonicalJson(parseStructured(JSON.stringify(value), "g.json"))).toBe(canonicalJson(value));
    }),
  );
});

test("a damaged file is refused by name, or gives what JSON can hold", () => {
  const pieces = [
    "&a1 ",
    "*a1",
    "*a2",
    "<<: ",
    "? ",
    "- ",
    ": ",
    "\n",
    "\t",
    "[",
    "{",
    "!!set ",
    "!!binary ",
    "#",
  ];
  const isJson = (value) =>
    typeof value !== "object" ||
    value === null ||
    "digits" in value ||
    ([Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value)) &&
      Object.values(value).every(isJson));
  const tagged = fc.constantFrom(
    "a: !!set { b }",
    "a: !!binary aGk=",
    "a: !!timestamp 2030-01-01",
    "%YAML 1.1\n---\na: 2030-01-01",
  );
  fc.assert(
    fc.property(damaged(fc.oneof(withSharedParts.map(yamlOf), tagged), pieces), (text) => {
      const { value, error } = outcomeOf(() => parseStructured(text, "g.yaml"));
      if (error) {
        expect(error).toBeInstanceOf(InputError);
        return void expect(error.message).toMatch(
          /^g.yaml is not valid YAML: (?!Maximum call stack|Cannot read)/,
        );
      }
      expect(isJson(value)).toBe(true);
    }),
  );
});
