import { askerOf, exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { LIVE_BUTTON } from "../examples/app/app-files.ts";
import { script } from "../examples/app/script.ts";
import { contentsOf } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith, inRepository } from "./support/files.ts";
import { descendantsOf, launch, stillRunning, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { descriptionIn, done } from "./support/script.ts";
import { startStack } from "./support/stack.ts";

const GOAL = "A reading list";

function expectDeadButtonWasCaught(run) {
  const verdictsOf = (steps) =>
    steps.map(({ id, history }) => [id, ...history.map(({ verdict }) => verdict.verdict)]);
  expect(run.status).toBe("succeeded");
  expect(verdictsOf(run.replaced_steps)).toEqual([["test", "escalate"]]);
  expect(verdictsOf(run.steps)).toEqual([
    ["build", "accept"],
    ["mend", "accept"],
    ["test", "accept"],
  ]);
  expect(run.steps[0].history[0].verdict.criteria_results[0].actual).toContain("pass 2");
  expect(run.steps[1].description).toContain(
    `Clicked button "Add". The page's text and controls did not change.`,
  );
}

async function startAppStack(context, roles) {
  for (const program of ["bwrap", "chromium"]) need(program, context);
  const stack = await startStack({
    config: {
      mcpServers: {},
      workspace: { shell: true },
      blueprints: { once: { extends: "tercet:build-app", limits: { max_replans: 1 } } },
    },
    services: ["orchestrator", "planner", "critic"],
  });
  onTestFinished(() => stack.stop());
  await stack.cli(["migrate"], { env: stack.envOf("admin") });
  const serveExecutor = () =>
    stack.launch("executor", {}, ["--specialist=default", "--specialist=tester"]).printed('"msg":"ready"');
  await serveExecutor();
  const play = async (request) => (await roles[askerOf(request)]?.(request)) ?? script(request);
  stack.script({ planner: play, executor: play, critic: play, final_review: play });
  return Object.assign(stack, { serveExecutor });
}

test("with no config, the tester finds the dead button, the builder mends it, and only then is the app accepted", async (context) => {
  for (const program of ["bwrap", "chromium"]) need(program, context);
  const model = launch(process.execPath, [inRepository("dist/app-model.js")]);
  await model.printed("is at");
  const cwd = folderWith();
  const env = { ANTHROPIC_BASE_URL: /http\S+/.exec(model.stdout)[0], ANTHROPIC_API_KEY: "scripted" };
  const run = JSON.parse(
    (await tercet(["run", "--json", "--blueprint", "build-app", "--workspace", ".", GOAL], { cwd, env }))
      .stdout,
  );
  expectDeadButtonWasCaught(run);
  await tercet(["apply", run.run_id], { cwd });
  expect(contentsOf(cwd)["index.html"]).toContain(LIVE_BUTTON);
});

test("that also holds if the executor is killed during the test", async (context) => {
  let leftBehind = [];
  const stack = await startAppStack(context, {
    async executor(request) {
      if (leftBehind.length > 0 || exchangesOf(request).at(-1)?.tool !== "workspace__browser_type") return;
      const executor = stack.latest("executor");
      leftBehind = descendantsOf(executor.child.pid);
      await executor.stop("SIGKILL");
      await stack.serveExecutor();
    },
  });
  expectDeadButtonWasCaught(await stack.run({ goal: GOAL, blueprint: "build-app" }));
  expect(leftBehind.length).toBeGreaterThan(5);
  expect(stillRunning(leftBehind)).toEqual([]);

  const testing = stack
    .requestsTo("executor")
    .filter((request) => descriptionIn(request).startsWith("Start"));
  expect(testing.flatMap(exchangesOf)).toContainEqual(
    expect.objectContaining({
      tool: "workspace__browser_click",
      ok: false,
      text: expect.stringContaining("are gone"),
    }),
  );
  expect(testing[0].tools.map(({ name }) => name).join()).not.toMatch(/write|edit|shell/);
  expect(sectionOf(testing[0], "workspace")).toEqual({ access: "read" });
});

test("no plan can leave the test out, no tester is believed who never opened the app, and the rounds end", async (context) => {
  const stack = await startAppStack(context, {
    planner(request) {
      const { answer } = script(request);
      const [build, test] = answer.steps;
      const steps = { 1: [build], 3: [build, { ...test, writes: [] }] }[request.messages.length];
      return steps && { answer: { ...answer, steps } };
    },
    executor(request) {
      const description = descriptionIn(request);
      if (description.startsWith("Mend")) return done("It looks right to me");
      return description.startsWith("Start") && !sectionOf(request, "feedback")
        ? done("It all works")
        : undefined;
    },
  });
  const run = await stack.run({ goal: GOAL, blueprint: "once" });
  expect(JSON.stringify(stack.requestsTo("planner")[1].messages.at(-1))).toContain("specialist is tester");
  expect(JSON.stringify(stack.requestsTo("planner")[2].messages.at(-1))).toContain("add it to the writes");
  expect(run.steps.at(-1).history.map(({ verdict }) => verdict)).toMatchObject([
    { verdict: "retry", overruled: true, reason: expect.stringContaining("the app was opened") },
    { verdict: "escalate" },
  ]);
  expect(run.requests).toMatchObject([
    { cause: "replans", message: expect.stringContaining("no book appeared") },
  ]);
});
