import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { beforeEach, describe, expect, test } from "vitest";
import { contentsOf } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { need } from "./support/programs.ts";
import {
  afterCalling,
  calling,
  descriptionIn,
  done,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  questionOf,
  verdictOf,
  writeVerdictOf,
} from "./support/script.ts";
import { ledgerServer, statuses, useStack } from "./support/stack.ts";

const SECRET = "sk-live-0123456789abcdef";
const stack = useStack({
  config: {
    mcpServers: { ledger: { ...ledgerServer(), env: { LEDGER: `${folderWith()}/ledger`, API_KEY: SECRET } } },
    workspace: { shell: true },
    blueprints: { signed: { checks: [{ name: "signed", type: "contains_text", expected: "Regards" }] } },
  },
});
beforeEach((context) => void need("bwrap", context));

const runOn = async (workspace, goal) => stack.client.wait(await stack.client.submit(goal, { workspace }));
const command = (expected) => ({ name: "tests", type: "command", expected, source: "output" });
const isRevising = (request) => sectionOf(request, "why_revise") !== undefined;

/** Each step writes the files that are listed under its description. */
const writing = (filesByStep) => (request) => {
  const files = Object.entries(filesByStep[descriptionIn(request)] ?? {});
  const [path, content] = files[exchangesOf(request).length] ?? [];
  return path
    ? calling("workspace__write", { path, content })
    : done("Done", { files_changed: files.map(([name]) => name) });
};

test("--check is run on the final files, is shown to the planner and the executor, and outlasts a revision", async () => {
  const check = "printf '\\033[31mwants 2\\033[0m'; grep -q 2 n.txt";
  stack.script({
    planner: (request) => planOf(draftStep(isRevising(request) ? "mend" : "first")),
    executor: writing({ "Do first": { "n.txt": "1" }, "Do mend": { "n.txt": "2" } }),
  });
  const { code, stdout } = await stack.cli([
    "run",
    "Count",
    "--workspace",
    folderWith({ "n.txt": "0" }),
    "--check",
    check,
    "--check",
    "true",
    "--json",
  ]);
  const run = JSON.parse(stdout);
  expect([code, statuses(run)]).toEqual([0, { first: "accepted", mend: "accepted" }]);
  expect(run.final_review.criteria_results.slice(0, 2)).toMatchObject([
    { name: check, passed: true },
    { name: "true", passed: true },
  ]);

  const [planning, revising] = stack.requestsTo("planner");
  for (const request of [planning, revising, ...stack.requestsTo("executor")])
    expect(sectionOf(request, "final_checks")[0]).toMatchObject({ expected: check });
  expect(sectionOf(revising, "why_revise")[0]).toContain("exited with 1: wants 2)");
  // The first plan had one step, so only the second needed a model for its final review.
  expect(stack.requestsTo("final_review")).toHaveLength(1);
  expect((await stack.cli(["replay", run.run_id])).code).toBe(0);
});

test("a blueprint's check is about the output, and a goal adds its own about the calls", async () => {
  const checks = [
    { name: "looked", type: "contains_text", source: "tool_results", expected: "look it done" },
  ];
  const goal = {
    ...goalOf(modelStep("a"), modelStep("b")),
    blueprint: "signed",
    checks,
    limits: { max_replans: 0 },
  };
  stack.script({
    executor: (request) =>
      descriptionIn(request) === "Do a"
        ? afterCalling(request, ["ledger__look", { key: "it" }])
        : done("Regards"),
  });
  expect(await stack.run(goal)).toMatchObject({ status: "succeeded", final_review: { judged_by: "checks" } });

  stack.script({ executor: (request) => done(descriptionIn(request) === "Do a" ? "Regards" : "Bye") });
  const waiting = await stack.run(goal);
  expect(waiting.requests[0].message).toMatch(/"signed".*"looked"/);
  const accepted = await stack.answer(waiting, "accept");
  expect(accepted.final_review).toMatchObject({
    judged_by: "person",
    criteria_results: [{ passed: false }, { passed: false }],
  });
  expect((await stack.cli(["show", accepted.run_id])).stdout).toContain(
    "accept by person (in spite of a failed check)",
  );
});

test("a revision that mends the output must take the place of the output that failed", async () => {
  stack.script({
    planner: (request) =>
      planOf(
        isRevising(request)
          ? draftStep("exact", { depends_on: request.messages.length > 1 ? ["rough"] : [] })
          : draftStep("rough"),
      ),
    executor: (request) => done(descriptionIn(request) === "Do rough" ? "about forty" : "42"),
  });
  const run = await stack.run({
    goal: "Count",
    checks: [{ name: "a number", type: "matches_regex", expected: "^\\d+$" }],
  });
  expect([run.status, run.output, run.revision]).toEqual(["succeeded", { exact: 42 }, 2]);
});

test("a build outlasts a write check, and the model is told if a new worker has lost it", async () => {
  const shell = (command) => ["workspace__shell", { command }];
  const calls = [
    shell("mkdir build; echo built > build/out"),
    ["ledger__pay", { key: "1" }],
    shell("cat build/out"),
    ["ledger__erase", { key: "2" }],
    shell("cat ./build/out"),
  ];
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  const waiting = await runOn(folderWith({ ".gitignore": "build" }), goalOf(modelStep("a")));
  await stack.latest("executor").stop();
  await stack.serve("executor");
  await stack.answer(waiting, "approve");
  const [, , kept, , lost] = exchangesOf(stack.requestsTo("executor").at(-1));
  expect([kept.text, lost.text]).toEqual([
    "built\n",
    expect.stringMatching(/new copy of your files.*No such file/s),
  ]);
});

test.for(["retry", "replan"])(
  "file changes outlast harm that a write check finds, and then %s",
  async (choice) => {
    const first = [
      ["workspace__write", { path: "a.py", content: "fixed" }],
      ["ledger__pay", { key: "stopped" }],
    ];
    const isFirst = (request) => descriptionIn(request) === "Do fix" && !sectionOf(request, "feedback");
    stack.script({
      planner: (request) =>
        planOf(isRevising(request) ? draftStep("again", { keeps_changes_of: "fix" }) : draftStep("fix")),
      executor: (request) =>
        isFirst(request) ? afterCalling(request, ...first) : done("Done", { files_changed: ["a.py"] }),
      write_check: (request) => writeVerdictOf(request, "escalate", { harm: "It paid twice." }),
    });
    const folder = folderWith({ "a.py": "broken" });
    const run = await stack.answer(await runOn(folder, { goal: "Fix it" }), choice, { text: "Pay nothing" });
    expect([run.status, run.requests, stack.requestsTo("write_check").length]).toEqual(["succeeded", [], 1]);
    await stack.client.apply(run.run_id, { folder });
    expect(contentsOf(folder)).toEqual({ "a.py": "fixed" });
    expect((await stack.events(run)).flatMap(({ writes }) => writes ?? [])).toEqual([]);
  },
);

test.for([
  [["--check", "npm test"], 'the check "npm test" needs a workspace; give --workspace'],
  [["--check", " "], "--check needs a command"],
])("%j is refused", async ([flags, message]) => {
  const { code, stderr } = await stack.cli(["run", "Count", ...flags]);
  expect([code === 0, stderr]).toEqual([false, expect.stringContaining(message)]);
});

test("the final review gets the whole diff, the checks and the writes, and cannot pass a failed check", async () => {
  const files = writing({ "Do a": { "a.txt": "from a\n" } });
  stack.script({
    planner: (request) =>
      isRevising(request)
        ? questionOf("What now?")
        : planOf(draftStep("a", { criteria: [command("true")] }), draftStep("pay")),
    executor: (request) =>
      descriptionIn(request) === "Do pay"
        ? afterCalling(request, ["ledger__pay", { key: "k" }])
        : files(request),
  });
  const folder = folderWith({ "a.txt": `${SECRET}\n`, "yarn.lock": "" });
  const run = await runOn(folder, {
    goal: "Do it",
    checks: [{ name: "has b", type: "file_exists", expected: "b.txt" }],
  });
  const [review] = stack.requestsTo("final_review");
  expect(sectionOf(review, "diff")).toEqual([expect.stringMatching(/-\[secret API_KEY\]\n\+from a/)]);
  expect(sectionOf(review, "checks")).toMatchObject([{ name: "has b", passed: false }]);
  expect(sectionOf(review, "steps")[0].passed_checks).toMatchObject([{ expected: "true" }]);
  expect(sectionOf(review, "writes_made")).toMatchObject([{ tool: "ledger__pay" }]);
  expect(run.final_review).toMatchObject({ verdict: "escalate", judged_by: "checks", overruled: true });
});

describe("a plan of one step", () => {
  test("is held against the goal by its step's verdict, with no second call", async () => {
    const run = await stack.run({
      goal: "Greet",
      input: { name: "Kim" },
      checks: [{ name: "kind", type: "custom", expected: "It is kind" }],
    });
    const [critique, ...others] = [...stack.requestsTo("critic"), ...stack.requestsTo("final_review")];
    expect([run.status, others, sectionOf(critique, "input")]).toEqual(["succeeded", [], { name: "Kim" }]);
    expect(run.steps[0].history[0].verdict.criteria_results.map(({ name }) => name)).toEqual([
      "has output",
      "done_when",
      "goal",
      "acceptance 1",
      "kind",
    ]);
    expect(run.final_review).toMatchObject({ verdict: "accept", step_id: "only" });
    expect((await stack.cli(["label", run.run_id, "right", "--final"])).code).toBe(0);
    expect((await stack.client.show(run.run_id)).labels).toMatchObject([{ attempt_id: "only:r1:a1" }]);
  });

  test("goes back to the planner, and not to the executor, if the step was done and the goal is not met", async () => {
    stack.script({
      planner: (request) => planOf(draftStep(isRevising(request) ? "whole" : "half")),
      critic(request) {
        const { answer } = verdictOf(request, "accept");
        answer.findings[1].passed = descriptionIn(request) === "Do whole";
        return { answer };
      },
    });
    const run = await stack.run("Do both");
    expect([statuses(run), run.replaced_steps[0].history.map(({ verdict }) => verdict.verdict)]).toEqual([
      { whole: "accepted" },
      ["escalate"],
    ]);
  });
});

describe("a revision", () => {
  const revisingTo = (step) => ({
    planner: (request) =>
      planOf(isRevising(request) ? step : draftStep("fix", { criteria: [command("pytest-is-missing")] })),
    executor: writing({ "Do fix": { "a.py": "fixed" } }),
    critic: (request) => verdictOf(request, descriptionIn(request) === "Do fix" ? "escalate" : "accept"),
  });

  test("that replaces a failing command waits for a person, and keeps the changes that it asks for", async () => {
    stack.script(
      revisingTo(draftStep("again", { criteria: [command("grep fixed a.py")], keeps_changes_of: "fix" })),
    );
    const folder = folderWith({ "a.py": "broken" });
    const waiting = await runOn(folder, { goal: "Fix it" });
    expect(waiting.requests).toMatchObject([
      {
        kind: "approval",
        cause: "dropped_criterion",
        message: expect.stringMatching(/pytest-is-missing.*grep fixed/s),
      },
    ]);
    expect(sectionOf(stack.requestsTo("planner")[1], "unfinished_steps")[0].unaccepted_changes).toEqual([
      { path: "a.py", change: "modified" },
    ]);

    const run = await stack.answer(waiting, "approve");
    expect(sectionOf(stack.requestsTo("critic").at(-1), "diff")[0]).toContain("+fixed");
    await stack.client.apply(run.run_id, { folder });
    expect([run.status, run.steps[0].attempts, contentsOf(folder)]).toEqual([
      "succeeded",
      1,
      { "a.py": "fixed" },
    ]);
  });

  test("starts afresh unless it asks for the changes, and asks nobody in a run with checks of its own", async () => {
    stack.script(revisingTo(draftStep("again")));
    const run = await runOn(folderWith({ "a.py": "broken" }), {
      goal: "Fix it",
      checks: [{ name: "c", type: "command", expected: "true" }],
    });
    expect(run).toMatchObject({ status: "succeeded", files_changed: [] });
  });
});

test("a read-only step cannot change the workspace, and the rest is planned from its output with no replan", async () => {
  stack.script({
    planner(request) {
      const [look] = sectionOf(request, "kept_steps") ?? [];
      return planOf(
        look
          ? draftStep("act", { description: `Edit ${look.output}` })
          : draftStep("look", { writes: [], then_plan: true }),
      );
    },
    executor: (request) =>
      descriptionIn(request) === "Do look" ? afterCalling(request, ["workspace__list", {}]) : undefined,
  });
  const run = await runOn(folderWith({ "main.go": "" }), { goal: "Change it", limits: { max_replans: 0 } });
  expect(run).toMatchObject({ status: "succeeded", output: { act: "Did: Edit main.go" } });
  expect(Object.keys(run.output)).toEqual(["act"]);
  expect(
    stack
      .requestsTo("executor")[0]
      .tools.map(({ name }) => name)
      .sort(),
  ).toEqual([
    "ledger__look",
    "tercet__read_more",
    "workspace__diff",
    "workspace__list",
    "workspace__read",
    "workspace__search",
  ]);
  const second = stack.requestsTo("planner")[1];
  expect([sectionOf(second, "plan_from"), sectionOf(second, "why_revise")]).toEqual([["look"], undefined]);
});
