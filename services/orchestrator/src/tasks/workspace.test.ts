import { Blueprint } from "@tercet/contracts";
import { expect, test } from "vitest";
import { workspaceFor } from "./workspace.ts";

const changing = (path, to) => ({ to, changed: [{ path, change: "modified" }] });

function workspaceOf(attempts, landed) {
  const run = {
    goal: { workspace: { snapshot: "upload" } },
    blueprint: Blueprint.parse({}),
    landed_changes: landed,
    replaced_steps: [],
    answers: [],
    earlier_answers: [],
  };
  return workspaceFor(run, { step: {}, attempts });
}

const rejected = {
  built_on: 0,
  result: { files: changing("dir/a", "mine"), claims: { files_changed: ["dir/a"] } },
};

test("what lands while an attempt runs does not change its task", () => {
  const attempts = [rejected, { built_on: 0 }];
  expect(workspaceOf(attempts, [{ ...changing("dir/a", "theirs"), built_on: 0 }])).toEqual(
    workspaceOf(attempts, []),
  );
});

test.each([
  ["dir/b", "mine"],
  ["dir/a", undefined],
  ["dir", undefined],
  ["dir/a/b", undefined],
])("after a change to %s, a retry of a change to dir/a carries %s", (path, carried) => {
  const workspace = workspaceOf([rejected, { built_on: 1 }], [{ ...changing(path, "theirs"), built_on: 0 }]);
  expect([workspace.accepted.snapshot, workspace.carried?.to]).toEqual(["theirs", carried]);
});

test("changes that clash with accepted work are dropped, though an attempt with no result came between", () => {
  const attempts = [rejected, { built_on: 0 }, { built_on: 1 }];
  expect(workspaceOf(attempts, [{ ...changing("dir/a", "theirs"), built_on: 0 }]).carried).toBeUndefined();
});
