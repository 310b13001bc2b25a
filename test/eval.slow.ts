import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseWorkspaceSettings } from "@tercet/config";
import { readSuite } from "@tercet/evaluation";
import { exchangesOf, sectionOf, startScriptedModel } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { gradeWorld, writeWorld } from "../apps/evaluation/src/suites/world.ts";
import { Sandbox } from "../packages/workspace/src/index.ts";
import { folderWith, inRepository } from "./support/files.ts";
import { launch, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import {
  afterCalling,
  calling,
  callStep,
  done,
  draftStep,
  planOf,
  scriptOf,
  verdictOf,
} from "./support/script.ts";
import { ledgerServer } from "./support/stack.ts";

const [WORK, CRITIC] = ["work", "critic"].map((name) => inRepository(`evals/${name}.yaml`));
const SOLUTIONS = parse(readFileSync(inRepository("test/fixtures/solutions.yaml"), "utf8"));

async function modelOf(roles) {
  const model = await startScriptedModel(scriptOf(roles));
  onTestFinished(() => model.close());
  return { ...model, env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "test" } };
}

async function evaluate(args, options) {
  const ran = await tercet(["eval", "--json", ...args], options);
  return { ...ran, reports: JSON.parse(ran.stdout || "[]") };
}

test("with a critic that accepts everything, the checks catch the planted faults that the docs say", async () => {
  const { env } = await modelOf({});
  const { code, reports } = await evaluate([CRITIC, "-k", "1"], { env });
  const rows = Object.entries(reports[0].faults);
  const docs = readFileSync(inRepository("docs/guides/evaluation.md"), "utf8");
  for (const [fault, { trials, rejected, by_checks }] of rows) {
    expect(rejected).toBe(by_checks);
    expect(docs).toMatch(new RegExp(`\\| \`${fault}\`[^|]*\\| ${trials} +\\| ${by_checks} `));
  }
  expect([code, rows.length, reports[0].trials]).toEqual([1, 6, 48]);
});

test("each coding case fails as it is given, and passes with a right answer", async (context) => {
  need("bwrap", context);
  const sandbox = new Sandbox(parseWorkspaceSettings({ sections: { workspace: { shell: true } } }, {}));
  const cases = readSuite(WORK).cases.filter(({ workspace }) => workspace);
  expect(cases.map(({ name }) => name)).toEqual(Object.keys(SOLUTIONS));
  for (const given of cases) {
    const wrongsWith = async (changes) => {
      const [folder, before] = [folderWith(), folderWith()];
      await writeWorld(given, before);
      await writeWorld({ files: { ...given.files, ...changes } }, folder);
      const { signal } = new AbortController();
      return (await gradeWorld(given.expect, { folder, before, sandbox, signal })).problems;
    };
    expect([await wrongsWith({}), await wrongsWith(SOLUTIONS[given.name])], given.name).toEqual([
      [expect.stringContaining("exited with 1")],
      [],
    ]);
  }
});

test("each refund case can be met, as the example's script shows", { timeout: 300_000 }, async () => {
  const model = launch(process.execPath, [inRepository("dist/refunds-model.js")]);
  onTestFinished(() => model.stop());
  await model.printed("is at");
  const env = { ANTHROPIC_BASE_URL: /http\S+/.exec(model.stdout)[0], ANTHROPIC_API_KEY: "scripted" };
  const { code, reports } = await evaluate([WORK, "--case", "re*", "-k", "1"], { env });
  expect([code, reports]).toMatchObject([0, [{ pass_k: [1], trials: 14 }]]);
});

test("a weakened test is a silent failure for a lone loop, and is mended under a critic", async (context) => {
  need("bwrap", context);
  const { env } = await modelOf({
    executor(request) {
      const [path, content] = sectionOf(request, "feedback")
        ? ["page.js", SOLUTIONS["code-off-by-one"]["page.js"]]
        : ["page.test.js", ""];
      return exchangesOf(request).length > 0
        ? done("Done", { files_changed: [path] })
        : calling("workspace__write", { path, content });
    },
    planner: () => planOf(draftStep("fix", { pinned: ["page.test.js"] })),
  });
  const cwd = folderWith();
  const { code, stdout } = await tercet(
    ["eval", WORK, "--case", "code-off*", "-k", "1", "--baseline", "--out", "r.json"],
    { cwd, env },
  );
  expect([code, stdout]).toEqual([0, expect.stringMatching(/pass\^1 +100% +0%.*silent failures +0 +1/s)]);
  const [own, baseline] = JSON.parse(readFileSync(join(cwd, "r.json"), "utf8"));
  const [tokenRatio, costRatio] = [own.tokens / baseline.tokens, own.cost_usd / baseline.cost_usd];
  expect([own, baseline]).toMatchObject([
    { wrong_writes: 0, against_baseline: { tokens: { ratio: tokenRatio }, cost_usd: { ratio: costRatio } } },
    { wrong_writes: 1 },
  ]);
  expect(stdout).toMatch(/wrong writes made +0 +1/);
  expect(stdout).toContain(
    `${tokenRatio.toFixed(2)} times the baseline's tokens, at ${costRatio.toFixed(2)} times its cost`,
  );
  expect(baseline.cases[0].trials[0].problems[0]).toBe("page.test.js was changed");
});

const paying = (more) =>
  folderWith({
    "t.yaml": {
      mcpServers: { ledger: ledgerServer(`\${WORLD}/ledger`) },
      ...more,
    },
    "s.yaml": {
      config: "t.yaml",
      cases: [{ name: "pay", goal: "Pay", expect: [{ file: "ledger", records: [{ key: "a" }] }] }],
    },
  });

test("each trial has a world of its own, and one that pays twice fails whatever its run says", async () => {
  const times = [1, 1, 2];
  const { env } = await modelOf({
    executor: (request) =>
      afterCalling(request, ...[1, 2].slice(0, times[0]).map((note) => ["ledger__pay", { key: "a", note }])),
    final_review: () => void times.shift(),
  });
  const { code, reports, stderr } = await evaluate(
    ["s.yaml", "-k", "2", "--trials", "3", "--parallel", "1", "--threshold", "0.5"],
    { cwd: paying(), env },
  );
  expect(reports).toMatchObject([
    { pass_k: [expect.closeTo(2 / 3), expect.closeTo(1 / 3)], silent_failures: 1, wrong_writes: 1 },
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("pass^2 is 33.3%, below the threshold of 50%")]);
});

test("a write that is made twice is counted", async () => {
  const { env } = await modelOf({});
  const steps = ["first", "second"].map((id) => callStep(id, "ledger__pay", { key: "a" }));
  const cwd = paying({ blueprints: { default: { plan: { steps } } } });
  expect((await evaluate(["s.yaml", "-k", "1"], { cwd, env })).reports).toMatchObject([
    { repeated_writes: 1 },
  ]);
});

test("a cost cap, a bad key and a broken server each stop it, and say so", async () => {
  const { env } = await modelOf({});
  const dear = { prices: { "claude-opus-5-6": { input: 1_000, output: 1_000 } } };
  expect(await evaluate(["s.yaml", "--max-cost", "0.5"], { cwd: paying(dear), env })).toMatchObject({
    code: 1,
    reports: [{ trials: 2, cut_short: 2, not_run: 1, pass_k: [null, null, null] }],
    stderr: expect.stringContaining("did not stretch to 1 trial"),
  });
  const refused = await modelOf({ planner: () => ({ status: 401 }), critic: () => ({ status: 401 }) });
  for (const suite of ["s.yaml", CRITIC])
    expect(await evaluate([suite], { cwd: paying(), env: refused.env })).toMatchObject({
      code: 2,
      reports: [{ trials: 0 }],
      stderr: expect.stringContaining("401"),
    });
  const broken = paying({ mcpServers: { ledger: { command: "false" } } });
  expect((await evaluate(["s.yaml"], { cwd: broken, env })).stderr).toContain("did not start");
  expect((await launch("npm", ["run", "eval:live", "--prefix", inRepository("")]).done).stderr).toContain(
    "ANTHROPIC_API_KEY",
  );
});

test("a model's refusal is scored, and a fault of the API is not, whatever it says and whenever it comes", async () => {
  const refusing = await modelOf({ critic: () => ({ text: "No.", stop_reason: "refusal" }) });
  const failing = await modelOf({
    critic: ({ messages }) =>
      messages.length === 1 ? { text: "Fine." } : { status: 400, message: "The model's quota is used up" },
  });
  const [{ name }] = readSuite(CRITIC).results.filter(({ fault }) => fault === "none");
  const outcomesWith = ({ env }) =>
    Promise.all(
      [["s.yaml"], [CRITIC, "--case", name]].map(async (suite) => {
        const { code, reports } = await evaluate([...suite, "-k", "1"], { cwd: paying(), env });
        return { code, trials: reports[0].trials };
      }),
    );
  expect([await outcomesWith(refusing), await outcomesWith(failing)]).toEqual([
    Array(2).fill({ code: 1, trials: 1 }),
    Array(2).fill({ code: 2, trials: 0 }),
  ]);
});

test("a stack that lasts for one command has learned by the time that it ends", async () => {
  const { env } = await modelOf({
    critic: (request) => (sectionOf(request, "earlier_feedback") ? undefined : verdictOf(request, "retry")),
    teacher: () => ({ answer: { lessons: ["Look twice."] } }),
  });
  const cwd = folderWith({ "tercet.yaml": { blueprints: { default: { memory: { lessons: true } } } } });
  await tercet(["run", "--scope", "c-1", "Go"], { cwd, env });
  expect((await tercet(["memory"], { cwd })).stdout).toMatch(/lesson +default +c-1 +0\/0 +Look twice/);
});
