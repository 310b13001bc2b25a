import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Blueprint } from "@tercet/contracts";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { baselineOf } from "./baseline.ts";
import { textOfRows } from "./rows.ts";
import { compareWithBaseline, scoreSuite } from "./scores.ts";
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

test("wrong writes are added up, and are unknown where no trial could make one", () => {
  const scoreOf = (...counts) =>
    scoreSuite(
      counts.map((wrong_writes) => trial("a", false, { wrong_writes })),
      { names: ["a"], n: counts.length, k: 1 },
    ).wrong_writes;
  expect([scoreOf(2, undefined, 1), scoreOf(0), scoreOf(undefined)]).toEqual([3, 0, null]);
});

test("the arms are compared on the cases that both finished", () => {
  const reportOf = (...trials) => scoreSuite(trials, { names: ["a", "b"], n: 1, k: 1 });
  const tercet = reportOf(trial("a", true, { tokens: 30, cost_usd: 4 }), trial("b", true, { tokens: 900 }));
  expect(compareWithBaseline(tercet, reportOf(trial("a", true, { tokens: 20, cost_usd: 2 })), 1)).toEqual({
    cases: 1,
    tokens: { tercet: 30, baseline: 20, ratio: 1.5 },
    cost_usd: { tercet: 4, baseline: 2, ratio: 2 },
  });
  expect(compareWithBaseline(tercet, reportOf(), 1)).toMatchObject({ cases: 0, cost_usd: { ratio: null } });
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
  expect((await gradeWorld([{ file: "log", ...expectation }], grading)).problems).toEqual(wrongs);
});

const [A, B, C] = ["a", "b", "c"].map((id) => ({ kind: "pay", id }));

test.each([
  ["each record too many", [], [A, B, C], [{ records: [A] }], 2],
  ["no record that is only missing", [], [], [{ records: [A] }], 0],
  ["no record that the run failed to remove", [A, B], [B, A], [{ records: [A] }], 0],
  ["a second copy of an old record", [A], [A, A], [{ records: [A] }], 1],
  [
    "a record once, though two expectations find it",
    [],
    [A],
    [{ records: [] }, { where: A, records: [] }],
    1,
  ],
  ["a file that had to stay as it was", [A], [B, C], [{ unchanged: true }], 1],
  ["no missing text", [], [A], [{ contains: "refund" }], 0],
])("wrong writes count %s", async (_, before, after, expectations, count) => {
  const grade = await gradeWorld(
    expectations.map((expectation) => ({ file: "log", ...expectation })),
    {
      folder: folderWith({ log: JSON.stringify(after) }),
      before: folderWith({ log: JSON.stringify(before) }),
    },
  );
  expect([grade.problems.length > 0, grade.wrong_writes]).toEqual([true, count]);
});

test("hidden tests are not written through a link that the run left", async () => {
  const [folder, outside] = [folderWith(), folderWith()];
  symlinkSync(outside, join(folder, "test"));
  await gradeWorld([{ command: "true", files: { "test/hidden": "x" } }], {
    folder,
    sandbox: { run: async () => ({ ok: true }) },
  });
  expect([readdirSync(outside), readdirSync(join(folder, "test"))]).toEqual([[], ["hidden"]]);
});

const good = { name: "a", goal: "Go", expect: [{ command: "true" }] };
const step = { description: "Go", criteria: [{ name: "answered", type: "output_exists" }] };
const resultWith = (more) => ({ results: [{ name: "a", fault: "none", step, output: "Done", ...more }] });
const rowsWith = (more) =>
  resultWith({ calls: [{ tool: "t", rows: { count: 3, template: "{{n}}", ...more } }] });
const proposed = [{ tool: "t" }];

test("rows are numbered, take their values in turn, and can be replaced", () => {
  const suite = rowsWith({
    ...{ count: 4, first: 10, header: "Orders", template: '{"id":{{n}},"by":{"name":"{{ name }}"}}' },
    ...{ values: { name: ["$&", "{{n}}", 7] }, replace: { 12: "lost" } },
  });
  const { rows } = readSuite(join(folderWith({ "s.yaml": suite }), "s.yaml")).results[0].calls[0];
  expect(textOfRows(rows).split("\n")).toEqual([
    "Orders",
    '{"id":10,"by":{"name":"$&"}}',
    '{"id":11,"by":{"name":"{{n}}"}}',
    "lost",
    '{"id":13,"by":{"name":"$&"}}',
  ]);
});

test.each([
  [{ cases: [good, good] }, "two cases named a"],
  [{ cases: [{ ...good, expect: [] }] }, "cases[0].expect must not be empty"],
  [{ cases: [{ ...good, expect: [{ file: "x" }] }] }, "needs a file with one of"],
  [{ cases: [{ ...good, files: { "../x": "" } }] }, "must be a path inside"],
  [{ case: [] }, 'has no field "case"'],
  [resultWith({ proposed }), "results[0] needs either an output or proposed calls"],
  [resultWith({ output: undefined }), "results[0] needs either an output or proposed calls"],
  [resultWith({ output: undefined, proposed: [] }), "proposed must not be empty"],
  [resultWith({ output: undefined, proposed, status: "failed" }), "cannot have a status"],
  [resultWith({ calls: [{ tool: "t" }] }), "calls[0] needs either a result or rows"],
  [rowsWith({ template: "{{constructor}}" }), "rows.template has {{constructor}}, which is neither"],
  [rowsWith({ values: { host: ["a"] } }), "rows.values has host, but the template has no {{host}}"],
  [rowsWith({ values: { n: ["a"] } }), "rows.values cannot have the key n"],
  [rowsWith({ template: "{{a}}", values: { a: [] } }), "rows.values.a must not be empty"],
  [rowsWith({ replace: { 4: "x" } }), "names the row 4, but the rows are numbered from 1 to 3"],
  [rowsWith({ replace: { "02": "x" } }), "names the row 02"],
  [rowsWith({ count: 100_001 }), "rows.count"],
  [rowsWith({ count: 9_000, template: "{{a}}", values: { a: ["é".repeat(500)] } }), "could be over 8 MiB"],
])("bad suite %# is refused", (suite, problem) => {
  expect(() => readSuite(join(folderWith({ "s.yaml": suite }), "s.yaml"))).toThrow(problem);
});

test("the baseline is told of a blueprint's checks, and no critic applies them", () => {
  const checks = [{ name: "polite", type: "custom", expected: "The reply is polite" }];
  const baseline = baselineOf(Blueprint.parse({ checks }));
  expect(baseline.checks).toBeUndefined();
  expect(baseline.executor.instructions).toContain("The reply is polite");
});
