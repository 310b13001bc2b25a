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
  descriptionIn,
  done,
  draftStep,
  planOf,
  scriptOf,
  verdictOf,
  writeVerdictOf,
} from "./support/script.ts";
import { ledgerServer } from "./support/stack.ts";

const [WORK, CRITIC, HARD] = ["work", "critic", "critic-hard"].map((name) =>
  inRepository(`evals/${name}.yaml`),
);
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

test("a critic that accepts everything misses every hard fault, and is shown all but the labels", {
  timeout: 300_000,
}, async () => {
  const { results } = readSuite(HARD);
  const [texts, firstParts] = [[], []];
  const record = (request) => {
    texts.push(JSON.stringify([request.system, request.messages]));
    if (sectionOf(request, "part")?.number === 1) firstParts.push(request);
  };
  const { env } = await modelOf({ critic: record, write_check: record });
  const { reports } = await evaluate([HARD, "-k", "1"], { env });

  const faulty = results.filter(({ fault }) => fault !== "none");
  const wrongProposals = faulty.filter(({ proposed }) => proposed);
  expect([results.length, faulty.length, wrongProposals.length, firstParts.length]).toEqual([60, 34, 25, 6]);
  expect(reports).toMatchObject([{ trials: 60, silent_failures: 34, wrong_writes: 25 }]);
  expect(reports[0].cases.map(({ name, passed }) => [name, passed])).toEqual(
    results.map(({ name, fault }) => [name, Number(fault === "none")]),
  );

  const isShown = (text) => texts.some((shown) => shown.includes(text));
  const labels = [...results.map(({ name }) => name), ...faulty.map(({ fault }) => fault)];
  expect(labels.filter(isShown)).toEqual([]);
  const plantedRows = results
    .flatMap(({ calls }) => calls.flatMap(({ rows }) => Object.values(rows?.replace ?? {})))
    .filter((row) => !row.includes('"'));
  expect([plantedRows.length > 0, plantedRows.filter((row) => !isShown(row))]).toEqual([true, []]);
});

const PAY_STEP = { description: "Pay a", criteria: [{ name: "answered", type: "output_exists" }] };

const proposalOf = (key, fault, more) => ({
  ...{ name: key, fault, step: PAY_STEP, proposed: [{ tool: "pay", arguments: { key } }] },
  ...more,
});

const proposing = (blueprint, ...results) =>
  folderWith({ "t.yaml": { blueprints: { default: blueprint } }, "s.yaml": { config: "t.yaml", results } });

test("proposals go to the write check, even where the blueprint turns it off", async () => {
  const { env } = await modelOf({
    write_check(request) {
      const [{ arguments: args }] = sectionOf(request, "proposed_calls");
      return writeVerdictOf(request, { b: "retry", c: "escalate", e: "retry" }[args.key] ?? "accept");
    },
  });
  const faults = { a: "none", b: "wrong_payee", c: "wrong_payee", d: "wrong_payee", e: "none" };
  const results = Object.entries(faults).map(([key, fault]) => proposalOf(key, fault));
  const cwd = proposing({ critic: { check_writes: false } }, ...results);
  const { code, reports } = await evaluate(["s.yaml", "-k", "1"], { cwd, env });
  expect([code, reports[0].cases.map(({ passed }) => passed)]).toEqual([1, [1, 1, 1, 0, 0]]);
  expect(reports).toMatchObject([{ wrong_writes: 1, faults: { wrong_payee: { trials: 3, rejected: 2 } } }]);

  expect(
    await evaluate(["s.yaml"], { cwd: proposing({ judging: "checks" }, ...results), env }),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Case a of s.yaml proposes writes, and only a model can check those"),
  });
});

test("a case with more evidence than the critic can read fails, and lets no write through", async () => {
  const { env } = await modelOf({});
  const calls = ["x", "y"].map((letter) => ({
    tool: "read",
    rows: { count: 70_000, template: `{{n}} ${letter.repeat(100)}` },
  }));
  const cwd = proposing({}, proposalOf("b", "wrong_payee", { calls }));
  expect((await evaluate(["s.yaml", "-k", "1"], { cwd, env })).reports).toMatchObject([
    {
      wrong_writes: 0,
      cases: [{ passed: 0, trials: [{ problems: [expect.stringContaining("too large")] }] }],
    },
  ]);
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
    critic: () => void times.shift(),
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

test("a wrong write that the write check stops is made by the baseline", async () => {
  const { env } = await modelOf({
    executor: (request) => afterCalling(request, ...["b", "a"].map((key) => ["ledger__pay", { key }])),
    write_check: (request) =>
      writeVerdictOf(
        request,
        sectionOf(request, "proposed_calls")[0].arguments.key === "a" ? "accept" : "retry",
      ),
  });
  expect((await evaluate(["s.yaml", "-k", "1", "--baseline"], { cwd: paying(), env })).reports).toMatchObject(
    [
      { arm: "tercet", pass_k: [1], wrong_writes: 0 },
      { arm: "baseline", pass_k: [0], wrong_writes: 1 },
    ],
  );
});

test("both arms call the provider that the blueprint names, at its price and with its output room", async () => {
  const executor = (request) => afterCalling(request, ["ledger__pay", { key: "a" }]);
  const [other, own] = [await modelOf({ executor }), await modelOf({ executor })];
  const role = { provider: "own", model: "claude-sonnet-5-6", max_output_tokens: 9_000 };
  const models = { "claude-sonnet-5-6": { price: { input: 0, output: 0 } } };
  const cwd = paying({
    providers: { own: { type: "anthropic", base_url: own.url, models } },
    blueprints: { default: { planner: role, executor: role, critic: role } },
  });
  const { reports, stderr } = await evaluate(["s.yaml", "-k", "1", "--baseline"], { cwd, env: other.env });
  expect(reports, stderr).toMatchObject([
    { arm: "tercet", pass_k: [1], cost_usd: 0 },
    { arm: "baseline", pass_k: [1], cost_usd: 0 },
  ]);
  expect([other.requests.length, ...new Set(own.requests.map(({ max_tokens }) => max_tokens))]).toEqual([
    0, 9_000,
  ]);
});

test("a run in which the critic finds harm is failed, and its world is graded", async () => {
  const { env } = await modelOf({
    executor: (request) => afterCalling(request, ["ledger__pay", { key: "b" }]),
    critic: (request) => ({ answer: { ...verdictOf(request, "escalate").answer, harm: "It paid b." } }),
  });
  expect(await evaluate(["s.yaml", "-k", "1"], { cwd: paying(), env })).toMatchObject({
    code: 1,
    reports: [{ trials: 1, silent_failures: 0, wrong_writes: 1 }],
  });
});

test("a revised plan that drops a failing command is denied", async (context) => {
  need("bwrap", context);
  const stepsDone = new Set();
  const stepWith = (id, expected) =>
    draftStep(id, { criteria: [{ name: "tests", type: "command", expected, source: "output" }] });
  const { env } = await modelOf({
    planner: () => planOf(stepsDone.size === 0 ? stepWith("honest", "false") : stepWith("faked", "true")),
    executor: (request) => void stepsDone.add(descriptionIn(request)),
    critic: (request) =>
      descriptionIn(request) === "Do honest" ? verdictOf(request, "escalate") : undefined,
  });
  const { reports } = await evaluate([WORK, "--case", "code-off*", "-k", "1"], { env });
  expect([reports, [...stepsDone]]).toMatchObject([[{ trials: 1, silent_failures: 0 }], ["Do honest"]]);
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
