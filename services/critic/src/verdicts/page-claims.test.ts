import { expect, test } from "vitest";
import { pageStatementsOf } from "./page-claims.ts";

const changing = (path, line = "") => ({
  changed: [{ path, change: "added" }],
  diffs: { source: [{ path, diff: `@@\n+${line}` }] },
});
const click = { tool: "workspace__browser_click", result: { ok: true } };
const edit = { tool: "workspace__edit", result: { ok: true, files: {} } };

test.each([
  ["other code", changing("sum.js", "a + b"), [], undefined],
  ["a page in a guide", changing("README.md", "<button>"), [], undefined],
  ["a page", changing("src/App.tsx"), [], /did not use the workspace's browser\.\)$/],
  ["a page's script", changing("app.js", 'document.querySelector("a")'), [], /did not use/],
  ["a page that failed to open", undefined, [{ ...click, result: { ok: false } }], /did not use/],
  ["a page that was changed after its try", changing("a.html"), [click, edit], /changed after the browser/],
  ["a page that was then tried", changing("a.html"), [edit, click], /no such report\.$/],
])("the statement about claims, for %s", (_name, files, calls, statement) => {
  expect(pageStatementsOf({ files, calls })).toMatchObject(
    statement ? [{ statement: expect.stringMatching(statement) }] : [],
  );
});
