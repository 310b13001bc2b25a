import { formatSections } from "@tercet/model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { partsOf } from "./parts.ts";

const ROOM = 20_000;
const withoutLabel = (piece) => piece.replace(/^\[Piece \d+ of \d+[^\n]*\]\n/, "");

test("the parts fit their room, and together hold every result whole and in order", () => {
  const unit = fc.constantFrom("word ", "line\n", "😀", "</calls>", '"', "\u0001", "é", "x");
  const result = fc
    .array(fc.tuple(unit, fc.nat(1_500)), { maxLength: 4 })
    .map((runs) => runs.map(([text, times]) => text.repeat(times)).join(""));
  fc.assert(
    fc.property(fc.array(result, { maxLength: 4 }), (results) => {
      const calls = results.map((text, number) => ({ number, result: text }));
      const parts = partsOf(
        { brief: { step: "Do it" }, evidence: { calls }, questions: { statements: [1] } },
        ROOM,
      );
      const shown = parts.flatMap((part) => part.calls);
      expect(
        calls.map(({ number }) =>
          shown
            .filter((call) => call.number === number)
            .map((call) => withoutLabel(call.result))
            .join(""),
        ),
      ).toEqual(results);
      expect(shown.every((call) => call.result.isWellFormed())).toBe(true);
      for (const part of parts) {
        expect(part).toMatchObject({ step: "Do it", statements: [1] });
        expect(Buffer.byteLength(formatSections(part))).toBeLessThan(ROOM + 100);
      }
    }),
    { numRuns: 60 },
  );
});

test("a brief that is too long to repeat is shared out like evidence", () => {
  const output = Array.from({ length: 5_000 }, (_, id) => ({ id }));
  const parts = partsOf(
    { brief: { step: "Do it", result: { status: "completed", output } }, evidence: {}, questions: {} },
    ROOM,
  );
  const pieces = parts.flatMap(({ result }) => result);
  expect(JSON.parse(pieces.map((piece) => withoutLabel(piece.output)).join(""))).toEqual(output);
  expect(new Set(pieces.map(({ status }) => status))).toEqual(new Set(["completed"]));
});

test.for([
  ["evidence past the bound", { evidence: { calls: ["x".repeat(18 * ROOM)] }, questions: {} }],
  [
    "questions that leave no room",
    { evidence: { calls: ["x".repeat(ROOM)] }, questions: { statements: ["x".repeat(0.8 * ROOM)] } },
  ],
])("there are no parts for %s", ([_name, material]) => {
  expect(partsOf({ brief: {}, ...material }, ROOM)).toBeUndefined();
});
