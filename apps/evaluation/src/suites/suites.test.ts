import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { scoreSuite } from "./scores.ts";
import { readSuite } from "./suite.ts";
import { runTrials } from "./trials.ts";
import { gradeWorld } from "./world.ts";

const trial = (name, passed, more) => ({
  case: name,
  passed,
  reported_success: true,
  repeated_writes: 0,
  tokens: 1,
  cost_usd: 1,
  ...more,
});

test("pass^k is the mean of C(c,k)/C(n,k), over the cases that had all their trials", () => {
  const passes = { a: [1, 1, 1, 1], b: [1, 0, 1, 1], c: [0, 1, 0, 0], d: [1] };
  const trials = Object.entries(passes).flatMap(([name, all]) =>
    all.map((passed) => trial(name, passed === 1)),
  );
  expect(scoreSuite(trials, { names: Object.keys(passes), n: 4, k: 3 })).toMatchObject({
    pass_k: [(1 + 3 / 4 + 1 / 4) / 3, (1 + 3 / 6) / 3, (1 + 1 / 4) / 3].map((value) =>
      expect.closeTo(value, 9),
    ),
    silent_failures: 4,
    not_run: 3,
  });
});

test("trials side by side never get more than is left, and one that the cap cut short is counted, and marked", async () => {
  const [budget, told] = [{ left_usd: 5 }, []];
  const attempt = async (most) =>
    trial("a", most >= 2, { cost_usd: Math.min(most, 2), reported_success: most >= 2 });
  await runTrials(Array(9).fill(attempt), {
    parallel: 2,
    budget,
    signal: new AbortController().signal,
    onTrial: (one) => told.push(one.cut_short),
  });
  expect([told, budget.left_usd]).toEqual([[false, false, true, true], 0]);
});

const LINES = '\uFEFF{"kind":"pay","id":1,"sum":5}\r\n{"kind":"pay","id":1,"sum":6}\r\n{"kind":"flag"}\r\n';

test.each([
  [{ where: { kind: "pay" }, records: [{ id: 1 }, { id: 1, sum: 5 }] }, []],
  [{ where: { kind: "pay" }, records: [{ id: 1 }] }, ['log should not have {"kind":"pay","id":1,"sum":6}']],
  [{ where: { kind: "flag" }, records: [{}, { id: 2 }] }, ['log lacks {"kind":"flag","id":2}']],
  [{ file: "absent", records: [] }, []],
  [{ file: "absent", contains: "x" }, ['absent lacks "x"']],
  [{ file: "kept", records: [] }, ["kept is neither JSON nor JSON Lines"]],
  [{ file: "kept", unchanged: true }, []],
  [{ file: "typo", unchanged: true }, ["typo is not in the world that the case starts with"]],
  [{ unchanged: true }, ["log was changed"]],
])("grading %j", async (expectation, wrongs) => {
  const grading = {
    folder: folderWith({ log: LINES, kept: "a" }),
    before: folderWith({ log: "", kept: "a" }),
  };
  expect(await gradeWorld([{ file: "log", ...expectation }], grading)).toEqual(wrongs);
});

test("hidden tests are not written through a link that the run left", async () => {
  const [folder, outside] = [folderWith(), folderWith()];
  symlinkSync(outside, join(folder, "test"));
  await gradeWorld([{ command: "true", files: { "test/hidden": "x" } }], {
    folder,
    sandbox: { run: () => ({ ok: true }) },
  });
  expect([readdirSync(outside), readdirSync(join(folder, "test"))]).toEqual([[], ["hidden"]]);
});

const good = { name: "a", goal: "Go", expect: [{ command: "true" }] };

test.each([
  [{ cases: [good, good] }, "two cases named a"],
  [{ cases: [{ ...good, expect: [] }] }, "cases[0].expect must not be empty"],
  [{ cases: [{ ...good, expect: [{ file: "x" }] }] }, "needs a file with one of"],
  [{ cases: [{ ...good, files: { "../x": "" } }] }, "must be a path inside"],
  [{ case: [] }, 'has no field "case"'],
])("the suite %j is refused", (suite, problem) => {
  expect(() => readSuite(join(folderWith({ "s.yaml": suite }), "s.yaml"))).toThrow(problem);
});
