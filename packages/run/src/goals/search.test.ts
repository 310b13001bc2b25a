import { expect, test } from "vitest";
import { hasAllWords, searchWordsIn } from "./search.ts";

const RUN = {
  run_id: "r-1",
  goal: "Refund the lamp",
  input: { customer: "c-9", amount: 5, note: "Two\nlines" },
};

test.each([
  ['{"customer":"c-9","amount":5}', true],
  ["customer: C-9", true],
  ["(lamp) refund, c-9?", true],
  ["r-1 lines", true],
  ["lamp c-8", false],
])("the search %s finds the run: %s", (query, isFound) => {
  expect(hasAllWords(RUN, searchWordsIn(query))).toBe(isFound);
});
