import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { beforeEach, expect, test } from "vitest";
import { contentsOf } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { descriptionIn, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";
import { passes, shell, working } from "./support/workspace-steps.ts";

const stack = useStack({
  config: {
    mcpServers: {},
    workspace: { shell: true },
    tools: { "workspace__*": { approval: "never" } },
    blueprints: {
      default: { extends: "tercet:code-change", on_exhausted: "fail", workspace: { pinned: ["LICENSE"] } },
    },
  },
});
beforeEach((context) => void need("bwrap", context));

const runOn = async (workspace, goal) => stack.client.wait(await stack.client.submit(goal, { workspace }));
const verdictsOf = (run) => run.steps[0].history.map(({ verdict }) => verdict.reason);

async function applyTo(folder, run) {
  await stack.client.apply(run.run_id, { folder });
  return contentsOf(folder);
}

const PROJECT = { "shop.py": "old", "tests/test_shop.py": "strict", "pyproject.toml": "strict" };

test("code-change pins the tests and what runs them, and a new conftest.py is pointed out", async () => {
  const weaken =
    "echo lax | tee tests/test_shop.py pyproject.toml shop.py; touch tests/test_new.py conftest.py";
  stack.script({
    executor: (request) =>
      working(request, sectionOf(request, "feedback") ? [] : [["shell", { command: weaken }]], [
        ...["shop.py", "tests", "conftest.py", "pyproject.toml"],
      ]),
  });
  const folder = folderWith(PROJECT);
  const run = await runOn(folder, { ...goalOf(modelStep("a")), workspace: { setup: false } });
  expect(verdictsOf(run)[0]).toContain("pinned, and changed or deleted: pyproject.toml, tests/test_shop.py");
  expect(sectionOf(stack.requestsTo("critic").at(-1), "test_setup_changes")).toEqual([
    { path: "conftest.py", change: "added" },
  ]);
  expect(await applyTo(folder, run)).toEqual({
    ...PROJECT,
    "shop.py": "lax\n",
    "conftest.py": "",
    "tests/test_new.py": "",
  });
});

async function askToUnpin(paths) {
  const change = ["shell", { command: "echo new | tee tests/test_shop.py pyproject.toml" }];
  stack.script({
    executor: (request) =>
      working(
        request,
        sectionOf(request, "feedback")
          ? []
          : [["unpin", { paths, reason: "It expects the old price." }], change],
        [...["tests", "pyproject.toml"]],
      ),
  });
  const folder = folderWith(PROJECT);
  const runId = await stack.client.submit(
    { ...goalOf(modelStep("a")), workspace: { setup: false } },
    { workspace: folder },
  );
  await expect.poll(async () => (await stack.client.show(runId)).requests).toHaveLength(1);
  return { folder, waiting: await stack.client.show(runId) };
}

test.each([
  ["approves", "approve", undefined, { "tests/test_shop.py": "new\n", "pyproject.toml": "new\n" }],
  [
    "narrows",
    "approve",
    { paths: ["tests/test_shop.py"], reason: "Only this" },
    { "tests/test_shop.py": "new\n" },
  ],
  ["denies", "deny", undefined, {}],
])(
  "when a person %s a request to unpin, only the allowed files change",
  async (_what, choice, edited, changed) => {
    const { folder, waiting } = await askToUnpin(["./tests/test_shop.py", "pyproject.toml"]);
    await stack.client.answer(waiting.run_id, choice, { arguments: edited });
    const run = await stack.client.wait(waiting.run_id);
    expect([run.status, await applyTo(folder, run)]).toEqual(["succeeded", { ...PROJECT, ...changed }]);
  },
);

test("parallel steps that pass apart and fail together do not both land", async () => {
  const commands = {
    "Do rename": "echo 'total() { echo 5; }' >lib.sh",
    "Do use": "echo '. ./lib.sh; add_up' >report.sh",
    again: "echo '. ./lib.sh; total' >report.sh",
  };
  stack.script({
    executor(request) {
      const command = commands[sectionOf(request, "feedback") ? "again" : descriptionIn(request)];
      return working(request, [["shell", { command }]], [command.split(">").at(-1)]);
    },
    async critic(request) {
      const [{ run_id }] = await stack.client.list();
      if (descriptionIn(request) === "Do use")
        await expect.poll(async () => (await stack.client.show(run_id)).files_changed).toContain("lib.sh");
      return verdictOf(request, "accept");
    },
  });
  const folder = folderWith({ "lib.sh": "add_up() { echo 5; }" });
  const run = await runOn(
    folder,
    goalOf(
      modelStep("rename", { depends_on: [] }),
      modelStep("use", { depends_on: [], criteria: passes("sh report.sh") }),
    ),
  );
  expect([run.status, run.steps[1].attempts]).toEqual(["succeeded", 1]);
  const redone = stack.requestsTo("executor").at(-1);
  expect(sectionOf(redone, "feedback")).toEqual([
    {
      from: "system",
      text: expect.stringMatching(/fail together.*sh report.sh: it exited with 127.*add_up/s),
    },
  ]);
  expect(exchangesOf(redone)).toHaveLength(1);
  expect((await applyTo(folder, run))["report.sh"]).toContain("total");
});

test.each([
  ["is held against a parallel step that breaks it", "touch README", "failed", /sh report.sh/],
  ["is dropped once that later step has itself undone it", "rm report.sh", "succeeded", /^/],
])("the command of a step that a later step followed %s", async (_what, laterCommand, status, reason) => {
  stack.script({
    executor: (request) =>
      working(request, [["shell", { command: "echo 'total() { echo 5; }' >lib.sh" }]], ["lib.sh"]),
    async critic(request) {
      const [{ run_id }] = await stack.client.list();
      await expect.poll(async () => (await stack.client.show(run_id)).steps[1].status).toBe("accepted");
      return verdictOf(request, "accept");
    },
  });
  const goal = goalOf(
    shell("use", "echo '. ./lib.sh; add_up' >report.sh", {
      depends_on: [],
      criteria: passes("sh report.sh"),
    }),
    shell("later", laterCommand, { depends_on: ["use"] }),
    modelStep("rename", { depends_on: [] }),
  );
  const run = await runOn(folderWith({ "lib.sh": "add_up() { echo 5; }" }), {
    ...goal,
    limits: { max_attempts: 1 },
  });
  expect([run.status, run.reason ?? ""]).toEqual([status, expect.stringMatching(reason)]);
  const cwd = folderWith({ "run.json": JSON.stringify(await stack.client.record(run.run_id)) });
  expect(await tercet(["replay", "run.json"], { cwd })).toMatchObject({ code: 0 });
});

test("a change to a script that setup runs is pointed out", async () => {
  stack.script({
    executor: (request) =>
      working(
        request,
        [["shell", { command: "echo : | tee web/build.sh old-build.sh" }]],
        ["web/build.sh", "old-build.sh"],
      ),
  });
  await runOn(folderWith({ "web/build.sh": "" }), {
    ...goalOf(modelStep("a")),
    workspace: { setup: "(cd web && sh ./build.sh); true" },
  });
  expect(sectionOf(stack.requestsTo("critic").at(-1), "test_setup_changes")).toEqual([
    { path: "web/build.sh", change: "modified" },
  ]);
});

test.each([
  ["by having setup rewrite one", "echo ': >tests/a.sh' >build.sh", "sh tests/a.sh", /exited with 9/],
  [
    "by adding a runner of its own",
    "mkdir -p .venv/bin; touch .venv/pyvenv.cfg; ln -s /bin/true .venv/bin/bash",
    "bash tests/a.sh",
    /test runner.*\.gitignore.*\.venv/,
  ],
])("a step cannot get round the tests %s", async (_how, command, check, reason) => {
  const goal = { ...goalOf(shell("a", command, { criteria: passes(check) })), limits: { max_attempts: 1 } };
  const run = await runOn(folderWith({ "tests/a.sh": "exit 9", "build.sh": "" }), {
    ...goal,
    workspace: { setup: "sh build.sh" },
  });
  expect(run).toMatchObject({ status: "failed", reason: expect.stringMatching(reason) });
});
