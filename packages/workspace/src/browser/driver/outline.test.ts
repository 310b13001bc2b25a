import { expect, test } from "vitest";
import { describeChanges } from "./outline.ts";

const rowOf = (number, count = 0) => `  - listitem [ref=e${number}]:\n    - text: Count ${count}`;
const pageOf = (rows, url = "/") => `Page: ${url}\n- list [ref=e0]:\n${rows.join("\n")}`;
const ROWS = Array.from({ length: 100 }, (_, index) => rowOf(index + 1));

test("a change to a large page is given with the elements around it", () => {
  expect(
    describeChanges(pageOf(ROWS), pageOf(ROWS.with(6, rowOf(7, 1))))
      .split("\n")
      .slice(1),
  ).toEqual([
    ...["Gone:", "  - list [ref=e0]:", "    - listitem [ref=e7]:", "*     - text: Count 0"],
    ...["New or changed:", "  - list [ref=e0]:", "    - listitem [ref=e7]:", "*     - text: Count 1"],
  ]);
});

test("an element that has changed is given once, with its label", () => {
  const withTax = (tax) => pageOf([...ROWS, "  - term [ref=t1]: Tax", `  - definition [ref=t2]: ${tax}`]);
  expect(describeChanges(withTax(1), withTax(2)).split("\n").slice(1)).toEqual([
    ...["New or changed:", "  - list [ref=e0]:", "    - term [ref=t1]: Tax", "*   - definition [ref=t2]: 2"],
  ]);
});

test.each([
  ["a small page", pageOf([rowOf(1)]), pageOf([rowOf(1, 1)])],
  ["another page", pageOf(ROWS), pageOf(ROWS, "/next")],
  ["a list in another order", pageOf(ROWS), pageOf(ROWS.with(6, rowOf(7, 1)).toReversed())],
  ["a line that is there once more", pageOf(ROWS), `${pageOf(ROWS)}\n    - text: Count 0`],
])("%s is given whole", (_name, before, after) => {
  expect(describeChanges(before, after)).toBe(after);
});
