import { expect, test } from "vitest";
import { fillReferences, pointerTokensOf, valueAt } from "./pointer.ts";

test("a pointer reaches through escapes and lists, and only to a value's own data", () => {
  const at = (pointer) => valueAt({ "a/b": { "~": [null, 7] } }, pointerTokensOf(pointer));
  expect(at("/a~1b/~0/1")).toBe(7);
  expect(at("/a~1b/~0/0")).toBeNull();
  expect(["/a~1b/~0/01", "/a~1b/~0/length", "/constructor"].map(at)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test("data that looks like a reference stays data", () => {
  const values = { "/steps/a": { $from: "/input/secret" }, "/input/secret": "leaked" };
  expect(fillReferences({ list: [{ $from: "/steps/a" }] }, values)).toEqual({
    list: [{ $from: "/input/secret" }],
  });
});
