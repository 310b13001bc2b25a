import { loadToolConfig } from "@tercet/config";
import { Approval, Confirm } from "@tercet/contracts";
import { matchesTool } from "@tercet/run";
import { expect, test } from "vitest";
import { breaksPins } from "../packages/workspace/src/paths/pins.ts";
import { findReasonToAskApproval } from "../services/executor/src/calls/approval-rules.ts";
import { COSTLY_PATTERN, doublingSchema, unrepeatingText } from "./support/costly.ts";

const STARS = `${"*a".repeat(30)}*b`;

test("a call whose argument cannot be held against its gate's pattern asks", () => {
  const reason = findReasonToAskApproval(
    { note: { matches: COSTLY_PATTERN } },
    { note: unrepeatingText(2_000) },
  );
  expect(reason).toMatch(/^note could not be held against .* steps of work/);
});

test("a rule past a limit is refused in the config, and can still be read where it is stored", () => {
  const approval = { note: { matches: "a{1000}".repeat(11) } };
  const confirm = { call: { tool: "t" }, made_if: { type: "json_schema", expected: doublingSchema(36) } };
  for (const rule of [{ approval }, { confirm }]) {
    const config = { folder: ".", path: "tercet.yaml", sections: { mcpServers: {}, tools: { t: rule } } };
    expect(() => loadToolConfig(config, {})).toThrow("tools.t is too costly to check");
  }
  expect([Approval.safeParse(approval).success, Confirm.safeParse(confirm).success]).toEqual([true, true]);
});

test("many stars in a pin or in a tool's glob do not backtrack", () => {
  const names = ["a".repeat(63), `${"a".repeat(63)}b`];
  expect(names.map((path) => breaksPins({ pinned: [STARS] })({ path, change: "deleted" }))).toEqual([
    false,
    true,
  ]);
  expect(names.map((name) => matchesTool(STARS, name))).toEqual([false, true]);
});

test("a stored pin that is no longer allowed keeps every file", () => {
  expect(breaksPins({ pinned: ["!(docs)"] })({ path: "a.js", change: "deleted" })).toBe(true);
});
