import { expect, test } from "vitest";
import { finalReviewMessageFor } from "./final-review.ts";

test("every statement is given whole, however little room there is", () => {
  const statements = Array.from({ length: 40 }, (_, n) => ({
    name: `s${n}`,
    statement: `${n} holds. `.repeat(40),
  }));
  const brief = finalReviewMessageFor({ goal: "x".repeat(50_000) }, statements, { bytes: 2_000 });
  expect(brief).toContain("[Left out:");
  expect(statements.filter(({ statement }) => !brief.includes(statement))).toEqual([]);
});
