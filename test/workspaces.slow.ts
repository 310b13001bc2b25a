import { readdirSync } from "node:fs";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { beforeEach, describe, expect, test } from "vitest";
import { contentsOf, sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { need } from "./support/programs.ts";
import { calling, callStep, descriptionIn, done, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const gates = folderWith();
const stack = useStack({
  env: { TERCET_LEASE_MS: "1500" },
  config: {
    mcpServers: {},
    workspace: { shell: true, readable: [gates] },
    blueprints: {
      default: { on_exhausted: "fail", limits: { max_attempts: 2 } },
      once: { on_exhausted: "skip", limits: { max_attempts: 1 }, workspace: { access: "write" } },
      asking: { limits: { max_attempts: 1 } },
      reader: { workspace: { access: "read" } },
    },
  },
});
beforeEach((context) => void need("bwrap", context));

const shell = (id, command, more) =>
  callStep(id, "workspace__shell", { command }, { criteria: passes("true"), ...more });
const passes = (expected) => [{ name: "passes", type: "command", expected }];
const runOn = async (workspace, goal) => stack.client.wait(await stack.client.submit(goal, { workspace }));
const verdictsOf = (run) => run.steps[0].history.map(({ verdict }) => verdict.reason);

async function applied(run, folder = folderWith()) {
  await stack.client.apply(run.run_id, { folder });
  return contentsOf(folder);
}

/** Makes these calls, one a turn, and claims these files. */
function working(request, calls, files_changed) {
  const next = calls[exchangesOf(request).length];
  return next ? calling(`workspace__${next[0]}`, next[1]) : done("Done", { files_changed });
}

test("the file tools work on a copy, cannot leave it, and the critic is shown the real diff", async () => {
  const folder = folderWith({ "src/a.js": "one\r\n// TODO two\r\n", ".env": "KEY=1", ".gitignore": "*.log" });
  const outside = folderWith();
  sh(folder, `ln -s ${outside} out`);
  const calls = [
    ["list", {}],
    ["search", { pattern: "todo", ignore_case: true }],
    ["edit", { path: "src/a.js", old_text: "one\n", new_text: "1\n" }],
    ["read", { path: "src/a.js", lines: 1 }],
    ["write", { path: "a.log", content: "" }],
    ["write", { path: "out/x", content: "" }],
    ["read", { path: "../x" }],
    ["write", { path: "test/a.test.js", content: 'vi.mock("../src/a.js"); // \0' }],
  ];
  stack.script({ executor: (request) => working(request, calls, ["./src/a.js", "test/"]) });
  const run = await runOn(
    folder,
    goalOf(modelStep("a", { criteria: [{ name: "is there", type: "file_exists", expected: "test" }] })),
  );
  expect(run).toMatchObject({ status: "succeeded", files_changed: ["src/a.js", "test/a.test.js"] });
  expect(exchangesOf(stack.requestsTo("executor").at(-1)).map(({ text }) => text)).toEqual([
    ".gitignore\nout\nsrc/a.js",
    "src/a.js:2:// TODO two",
    "Edited src/a.js.",
    expect.stringContaining("1→1\r\n"),
    ...["NOT be kept", "outside", "outside", "Wrote"].map((text) => expect.stringContaining(text)),
  ]);
  const [critique] = stack.requestsTo("critic");
  expect(sectionOf(critique, "diff")[0]).toContain("-one\r\n+1\r\n");
  expect(sectionOf(critique, "suspect_tests")).toEqual([expect.stringContaining("mocks src/a.js")]);
  expect([contentsOf(folder)["src/a.js"], readdirSync(outside)]).toEqual(["one\r\n// TODO two\r\n", []]);
});

test("claims are held against the changes, and a retry continues from its rejected attempt", async () => {
  stack.script({
    executor: (request) =>
      sectionOf(request, "feedback")
        ? working(request, [["shell", { command: "rm junk; cp a b" }]], ["b"])
        : working(request, [["shell", { command: "echo a >a; touch junk" }]], ["a", "ghost"]),
  });
  const run = await runOn(folderWith(), goalOf(modelStep("a")));
  expect(verdictsOf(run)[0]).toMatch(/claimed, and not changed: ghost.*changed, and not claimed: junk/);
  expect(await applied(run)).toEqual({ a: "a\n", b: "a\n" });
});

test("the critic's command has a clean copy, and a step that is given up leaves nothing", async () => {
  const run = await stack.run({
    ...goalOf(
      shell("ignore", "echo cache >.gitignore"),
      shell("cheat", "touch cache left", { criteria: passes("ls cache") }),
      shell("last", "ls >listing; touch .env", { criteria: passes("touch litter") }),
    ),
    blueprint: "once",
  });
  expect(run).toMatchObject({ status: "partial", reason: expect.stringMatching(/exited with 2.*cache/s) });
  expect(await applied(run)).toEqual({ ".gitignore": "cache\n", listing: "listing\n" });
});

test("a read-only run has no tool that writes, a run with no workspace has none, and a plan that needs one is refused", async () => {
  await runOn(folderWith(), { ...goalOf(modelStep("a")), blueprint: "reader" });
  await stack.run(goalOf(modelStep("a")));
  expect(stack.requestsTo("executor").map(({ tools = [] }) => tools.map(({ name }) => name))).toEqual([
    ["workspace__read", "workspace__list", "workspace__search", "workspace__diff", "tercet__read_more"],
    [],
  ]);
  expect((await stack.run(goalOf(shell("a", "true")))).reason).toContain("step a needs a workspace");
});

test("a retried run carries on from the accepted files", async () => {
  const failed = await runOn(
    folderWith(),
    goalOf(shell("a", "echo a >a"), shell("b", `cp a b; ls ${gates}/mended`)),
  );
  sh(gates, "touch mended");
  const run = await stack.client.wait(await stack.client.retry(failed.run_id));
  expect([failed.status, await applied(run)]).toEqual(["failed", { a: "a\n", b: "a\n" }]);

  // Step b's first attempt has the same id in both runs.
  const checkpoints = await stack.client.checkpoints(run.run_id);
  const inherited = await stack.client.checkpoints(failed.run_id);
  expect(inherited.map(({ step_id }) => step_id)).toContain("a");
  expect(checkpoints).toMatchObject([...inherited, { step_id: "b", attempt: 1 }]);
  const labelled = await stack.cli(["label", run.run_id, "right", "--attempt", "b:r1:a1", "--json"]);
  expect(JSON.parse(labelled.stdout)).toMatchObject({ verdict: "accept" });
});

test("a call that is made again starts from the accepted files, and so appends only once", async () => {
  const appending = (check) => goalOf(shell("a", `echo line >>log; ${check}`));
  const failed = await runOn(folderWith(), appending(`ls ${gates}/appends`));
  sh(gates, "touch appends");
  const retried = await stack.client.wait(await stack.client.retry(failed.run_id));
  expect([failed.status, await applied(retried)]).toEqual(["failed", { log: "line\n" }]);

  const asking = await runOn(folderWith(), { ...appending(`ls ${gates}/again`), blueprint: "asking" });
  sh(gates, "touch again");
  expect(await applied(await stack.answer(asking, "retry"))).toEqual({ log: "line\n" });
});

test("diff and apply, by run, step and checkpoint", async () => {
  const folder = folderWith({ a: "a\n" });
  const { run_id } = await runOn(folder, goalOf(shell("one", "echo 1 >>a"), shell("two", "printf '\\0' >b")));
  const [whole, step, listing] = await Promise.all(
    [[], ["--step", "two"], ["--checkpoints"]].map((args) => stack.cli(["diff", run_id, ...args])),
  );
  const patched = folderWith({ a: "a\n", patch: whole.stdout });
  sh(patched, "git apply patch; rm patch");
  expect(contentsOf(patched)).toEqual({ a: "a\n1\n", b: "\0" });
  expect(step.stdout.match(/^diff.*/gm)).toEqual(["diff --git a/b b/b"]);

  const [checkpoint] = listing.stdout.match(/^\w+(?= +one, attempt 1 +workspace__shell +modified a$)/m);
  expect((await stack.cli(["apply", run_id, "--checkpoint", checkpoint])).stdout).toBe("modified  a\n");
  sh(folder, "echo mine >b");
  expect(await stack.cli(["apply", run_id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Nothing was written"),
  });
  expect(contentsOf(folder)).toEqual({ a: "a\n1\n", b: "mine\n" });
});

describe("on executors that share no disk", () => {
  const serveApart = async () => {
    const disk = folderWith();
    return { disk, executor: await stack.serve("executor", { TMPDIR: disk, TERCET_CONCURRENCY: "2" }) };
  };
  const hasFile = (disk, name) => sh(disk, `find . -name ${name}`) !== "";

  test("an attempt that is killed in the middle of an edit resumes with the files of its journal", async () => {
    await stack.latest("executor").stop();
    const { disk, executor } = await serveApart();
    const command = `echo half >>log; touch begun; until [ -e ${gates}/resume ]; do sleep 0.05; done; echo whole >>log; rm begun`;
    const calls = [
      ["write", { path: "log", content: "first\n" }],
      ["shell", { command }],
    ];
    stack.script({ executor: (request) => working(request, calls, ["log"]) });
    const runId = await stack.client.submit({ ...goalOf(modelStep("a")), workspace: {} });
    await expect.poll(() => hasFile(disk, "begun")).toBe(true);
    await executor.stop("SIGKILL");
    sh(gates, "touch resume");
    await serveApart();
    const run = await stack.client.wait(runId);
    expect([run.steps[0].attempts, await applied(run)]).toEqual([1, { log: "first\nhalf\nwhole\n" }]);
  });

  test("parallel steps all land, and of two on one file the later is done again at no cost", async () => {
    const { disk } = await serveApart();
    const files = { "Do a": "shared", "Do b": "shared", "Do c": "c", "Do d": "d" };
    stack.script({
      executor(request) {
        const [step, file] = [descriptionIn(request), files[descriptionIn(request)]];
        return working(request, [["shell", { command: `echo ${step} >>${file}` }]], [file]);
      },
      async critic(request) {
        // No step lands until all four have been done on the same files.
        await expect.poll(() => stack.requestsTo("critic").length).toBeGreaterThanOrEqual(4);
        expect(readdirSync(disk)).not.toEqual([]);
        return verdictOf(request, "accept");
      },
    });
    const parallel = [..."abcd"].map((id) => modelStep(id, { depends_on: [] }));
    const gather = shell("e", "cat c d shared | sort >all", { depends_on: [..."abcd"] });
    const run = await stack.run({ ...goalOf(...parallel, gather), blueprint: "once" });
    expect(run.steps.map(({ status, attempts }) => [status, attempts])).toEqual(
      Array(5).fill(["accepted", 1]),
    );
    expect((await stack.events(run)).filter(({ type }) => type === "step_overtaken")).toHaveLength(1);
    expect((await applied(run)).all).toBe("Do a\nDo b\nDo c\nDo d\n");
  });
});
