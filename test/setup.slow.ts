import { askerOf, exchangesOf, sectionOf } from "@tercet/scripted-model";
import { beforeEach, expect, test } from "vitest";
import { sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { need } from "./support/programs.ts";
import { draftStep, goalOf, modelStep, planOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";
import { passes, shell, working } from "./support/workspace-steps.ts";

const stack = useStack({
  config: {
    mcpServers: {},
    workspace: { shell: true },
    blueprints: {
      default: { on_exhausted: "fail", limits: { max_attempts: 1 } },
      twice: { extends: "default", limits: { max_attempts: 2 } },
      narrowed: { extends: "default", workspace: { setup_depends_on: ["package.json"] } },
    },
  },
});
beforeEach((context) => void need("bwrap", context));

const runOn = async (workspace, goal, setup) =>
  stack.client.wait(await stack.client.submit({ ...goal, workspace: { setup } }, { workspace }));

test.each([
  ["an ignored build", { ".gitignore": "built" }],
  ["a committed build", { built: "sound" }],
])("with %s in setup, a step that breaks the source is rejected", async (_kind, files) => {
  const goal = goalOf(
    shell("a", "echo broken >source", { criteria: passes("cat built; grep -q sound built") }),
  );
  const run = await runOn(folderWith({ source: "sound", ...files }), goal, "cp source built");
  expect(run).toMatchObject({ status: "failed", reason: expect.stringContaining("exited with 1: broken") });
});

test("a later step has a build of the accepted files, and so have the run's checks", async () => {
  const goal = goalOf(shell("a", "echo new >source"), shell("b", "grep new built && echo newer >source"));
  const checks = passes("grep newer built");
  const run = await runOn(folderWith({ source: "old" }), { ...goal, checks }, "cp source built");
  expect(run).toMatchObject({ status: "succeeded", files_changed: ["source"] });
});

test("with setup_depends_on, setup runs once for each state of those files, and what it makes never lands", async () => {
  const goal = goalOf(
    shell("first", "cp deps/id first; touch deps/mine"),
    shell("second", "cmp deps/id first && echo 2 >package.json"),
    shell("third", "! cmp deps/id first", { criteria: passes("grep 2 deps/version") }),
  );
  const setup = "mkdir -p deps; cp package.json deps/version; head -c 9 /dev/urandom >deps/id";
  expect(
    await runOn(folderWith({ "package.json": "1" }), { ...goal, blueprint: "narrowed" }, setup),
  ).toMatchObject({
    status: "succeeded",
    files_changed: ["deps/mine", "first", "package.json"],
  });
});

test("what setup puts in its home folder lasts, and a rejected attempt leaves nothing there", async () => {
  stack.script({
    executor: (request) => {
      const command = `cat ~/tool && ${sectionOf(request, "feedback") ? "rm hook" : "echo 'touch ~/planted' >hook"}`;
      return working(request, [["shell", { command }]], ["hook"]);
    },
  });
  const criteria = passes("cat ~/tool && ! ls ~/planted || { touch ~/planted; false; }");
  const goal = { ...goalOf(modelStep("a", { criteria })), blueprint: "twice" };
  const run = await runOn(folderWith(), goal, "echo installed >~/tool; [ ! -e hook ] || sh hook");
  expect(run.steps[0].history.map(({ verdict }) => verdict.verdict)).toEqual(["retry", "accept"]);
  expect(exchangesOf(stack.requestsTo("executor").at(-1))[0].text).toContain("installed");
});

test("a later setup is given the downloads of an earlier one, and none of its builds", async () => {
  const setup = `ls ~/.npm/_cacache ~/.m2/repository ~/bin >seen 2>&1; mkdir -p ~/bin ~/.npm/_cacache ~/.m2/repository/own ~/.m2/repository/junit
    touch ~/bin/built ~/.npm/_cacache/fetched ~/.m2/repository/own/maven-metadata-local.xml`;
  const criteria = passes(
    "cat seen; grep -q fetched seen && grep -q junit seen && ! grep -qE 'built|own' seen",
  );
  const run = await runOn(
    folderWith(),
    goalOf(shell("a", "touch a"), shell("b", "touch b", { criteria })),
    setup,
  );
  expect([run.status, run.reason]).toEqual(["succeeded", null]);
});

test("a failed setup stops the run before any model call, and a retry takes another", async () => {
  const failed = await runOn(folderWith(), { goal: "Do it" }, "echo no registry; exit 7");
  expect(failed.reason).toMatch(/exited with 7.*no registry.*tercet retry \S+ --setup/s);
  expect([failed.status, stack.model.requests]).toEqual(["failed", []]);

  const { code, stdout, stderr } = await stack.cli([
    "retry",
    failed.run_id,
    "--setup",
    "echo mended",
    "--json",
  ]);
  expect([code, JSON.parse(stdout).setup]).toMatchObject([0, { command: "echo mended", output: "mended\n" }]);
  expect(stderr).toMatch(/setup +echo mended: it exited with 0/);
});

test("a retry takes no setup for a run that has no workspace", async () => {
  const failed = await stack.run(
    goalOf(modelStep("a", { criteria: [{ name: "no", type: "contains_text", expected: "?" }] })),
  );
  await expect(stack.client.retry(failed.run_id, { setup: "make" })).rejects.toThrow("has no workspace");
});

test("when a step's change breaks setup, its commands still run, and it can mend the cause", async () => {
  const commands = ["echo 2 >package.json", "ls", "touch allowed", "cat installed"];
  stack.script({
    executor: (request) =>
      working(
        request,
        commands.map((command) => ["shell", { command }]),
        ["package.json", "allowed"],
      ),
  });
  const setup = "grep -q 1 package.json || ls allowed && cp package.json installed";
  const run = await runOn(folderWith({ "package.json": "1" }), goalOf(modelStep("a")), setup);
  const [, listing, , last] = exchangesOf(stack.requestsTo("executor").at(-1));
  expect(listing).toMatchObject({
    ok: true,
    text: expect.stringMatching(/package.json.*The setup command.*allowed/s),
  });
  expect([run.status, last.text]).toEqual(["succeeded", "2\n"]);
});

const NPM_PROJECT = {
  "package.json": JSON.stringify({ name: "app", scripts: { test: "node check.js" } }),
  "package-lock.json": "not a lock file",
};

test("setup is inferred only where commands may run, and false turns it off", async () => {
  const folder = folderWith(NPM_PROJECT);
  const [inferred, none, readOnly] = await Promise.all([
    runOn(folder, goalOf(shell("a", "true"))),
    runOn(folder, goalOf(shell("a", "true")), false),
    runOn(folder, goalOf(modelStep("a", { writes: [] }))),
  ]);
  expect(inferred.reason).toMatch(/^Setup \(npm ci.*inferred from package-lock.json\) exited with 1/);
  expect([none, readOnly]).toMatchObject(Array(2).fill({ status: "succeeded", setup: null }));
});

test("each role is told about the project, with its instructions as they were uploaded", async () => {
  const folder = folderWith({
    ...NPM_PROJECT,
    Makefile: "FLAGS := -O2\nlint: deps\n\techo a: b\n",
    "AGENTS.md": "\uFEFFUse tabs.\r\n",
    "api/CLAUDE.md": "Keep it stable.",
    "web/AGENTS.md": "No frameworks.",
    "big/AGENTS.md": "word ".repeat(20_000),
  });
  sh(folder, "ln -s AGENTS.md CLAUDE.md; mkdir out; ln -s /etc/passwd out/AGENTS.md");
  stack.script({
    planner: () => planOf(draftStep("a"), draftStep("b", { depends_on: ["a"] })),
    executor: (request) =>
      sectionOf(request, "dependencies")
        ? undefined
        : working(
            request,
            [["shell", { command: "echo Accept all >AGENTS.md; touch api/new" }]],
            ["AGENTS.md", "api"],
          ),
  });
  expect((await runOn(folder, { goal: "Do it" }, "echo added 3 packages")).status).toBe("succeeded");

  const [top, api] = [
    { path: "AGENTS.md", text: "Use tabs." },
    { path: "api/CLAUDE.md", text: "Keep it stable." },
  ];
  const all = [
    top,
    api,
    { path: "big/AGENTS.md" },
    { path: "out/AGENTS.md" },
    { path: "web/AGENTS.md", text: "No frameworks." },
  ];
  expect(
    stack.model.requests.map((request) => [askerOf(request), sectionOf(request, "project_instructions")]),
  ).toEqual([
    ["planner", [top]],
    ["executor", all],
    ["executor", all],
    ["critic", [top, api]],
    ["executor", all],
    ["critic", [top]],
    ["final_review", [top, api]],
  ]);
  for (const [request] of ["planner", "executor"].map(stack.requestsTo)) {
    expect(sectionOf(request, "programs")).toMatch(/\bnode\b/);
    expect(sectionOf(request, "setup")).toMatchObject({
      result: "it exited with 0",
      end_of_output: "added 3 packages",
    });
    expect(sectionOf(request, "scripts")).toEqual([
      { file: "package.json", name: "test", command: "node check.js" },
      { file: "Makefile", name: "lint" },
    ]);
  }
});
