import { escapeControlCharacters } from "@tercet/base";
import fc from "fast-check";
import { expect, test } from "vitest";
import { safeLine } from "./style.ts";

test("control sequences are shown, not obeyed", () => {
  expect(escapeControlCharacters("a\u001b[2Jb\rc\u009bd\u202ee\r\n\tf")).toBe(
    "a\\u001b[2Jb\\u000dc\\u009bd\\u202ee\n\tf",
  );
  expect(safeLine("done\naccept    forged")).toBe("done accept forged");
});

test("JSON that is made safe still holds the same value", () => {
  const text = fc.string({
    unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.constantFrom("\x7f", "\x9b", "\\")),
  });
  fc.assert(
    fc.property(text, (value) => JSON.parse(escapeControlCharacters(JSON.stringify(value))) === value),
  );
});
