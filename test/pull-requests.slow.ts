import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { contentsOf, sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith, freePort, inRepository } from "./support/files.ts";
import { launch, startTercet, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { repositoryWith, writing } from "./support/repositories.ts";
import { calling, callStep, done, goalOf, modelStep } from "./support/script.ts";
import { ledgerServer, startStack, useStack } from "./support/stack.ts";

const stack = useStack({ config: { mcpServers: {}, workspace: { shell: true } } });
beforeEach((context) => void need("bwrap", context));

const MESSAGE = "Spell the greeting properly\n\nIt lacked a letter.";
const mending = writing({ greeting: "Hello\n" }, MESSAGE);
const newRepository = () => repositoryWith({ greeting: "Helo\n", "src/more": "more\n" });
const command = (expected) => ({ name: expected, type: "command", expected });
const runOn = async (workspace, goal) => stack.client.wait(await stack.client.submit(goal, { workspace }));

/** The command with a stack of its own, as a user with no config has it. */
const cliAlone = (cwd, ...args) =>
  tercet(args, { cwd, env: { ANTHROPIC_BASE_URL: stack.model.url, ANTHROPIC_API_KEY: "test" } });

describe("the blueprint of a goal with a workspace", () => {
  async function blueprintOn(someStack, workspace, goal = {}, cwd = folderWith()) {
    const options = { cwd, input: JSON.stringify({ goal: "Look", ...goal }) };
    const { stdout, stderr } = await someStack.cli(
      ["run", "--workspace", workspace, "--json", "--file", "-"],
      options,
    );
    const { blueprint } = JSON.parse(stdout);
    expect(stderr.includes("Using the blueprint code-change")).toBe(blueprint === "code-change");
    return blueprint;
  }

  test("is code-change inside a git repository, whatever the config in the caller's folder says", async () => {
    const cwd = folderWith({ "tercet.yaml": { blueprints: { default: {} } } });
    expect(await blueprintOn(stack, join(newRepository(), "src"), {}, cwd)).toBe("code-change");
    expect(await blueprintOn(stack, newRepository(), goalOf(modelStep("own")))).toBe("default");
  });

  test("follows the config that a lasting stack started with", async () => {
    const cwd = folderWith();
    const env = { ANTHROPIC_BASE_URL: stack.model.url, ANTHROPIC_API_KEY: "test", TERCET_PORT: "0" };
    const up = startTercet(["up", "--port", String(await freePort())], { cwd, env });
    onTestFinished(() => up.stop());
    await up.printed("Tercet is up");
    sh(cwd, "echo 'blueprints: { default: {} }' >tercet.yaml");
    expect(await blueprintOn({ cli: tercet }, newRepository(), {}, cwd)).toBe("code-change");
  });

  test("stays what it was when the same goal is sent again", async () => {
    const folder = folderWith({ a: "a" });
    expect(await blueprintOn(stack, folder, { run_id: "again" })).toBe("default");
    sh(folder, "git init -q");
    expect(await blueprintOn(stack, folder, { run_id: "again" })).toBe("default");
  });

  test.each([
    ["a tool server", { mcpServers: { ledger: ledgerServer(join(folderWith(), "ledger")) } }, "succeeded"],
    ["a default", { mcpServers: {}, blueprints: { default: { tools: [] }, "code-change": {} } }, "failed"],
  ])("is the default if the services have %s", async (_name, config, statusOfShipped) => {
    const configured = await startStack({ config });
    onTestFinished(() => configured.stop());
    expect(await blueprintOn(configured, newRepository())).toBe("default");
    expect((await configured.run({ goal: "Look", blueprint: "research" })).status).toBe(statusOfShipped);
  });
});

describe("apply", () => {
  test("commits the executor's message, and prints only the pull request's body", async () => {
    const cwd = newRepository();
    stack.script({ executor: mending });
    const run = await cliAlone(
      cwd,
      "run",
      "--workspace",
      ".",
      "--check",
      "grep Hello greeting",
      "--json",
      "fix it",
    );
    const { run_id, blueprint } = JSON.parse(run.stdout);
    expect(blueprint).toBe("code-change");
    const { stdout, code } = await cliAlone(cwd, "apply", run_id, "--branch", "fix");
    expect([code, stdout]).toEqual([
      0,
      "> It lacked a letter.\n\n## Checks that passed\n\n- `grep Hello greeting` passed on the final files.\n" +
        `- The critic's model accepted the diff of the step \`only\`.\n\nTercet-Run: ${run_id}\n`,
    ]);
    await cliAlone(cwd, "apply", run_id, "--branch", "mine", "--message", "My words");
    expect(sh(cwd, "git log -1 --format=%B fix; git log -1 --format=%B mine; git status --short")).toBe(
      `${MESSAGE}\n\nTercet-Run: ${run_id}\n\nMy words\n\nTercet-Run: ${run_id}\n\n`,
    );
  });

  test("says which files the checks had in another version than the branch", async () => {
    const folder = repositoryWith({
      greeting: "Helo\n",
      edited: "1\n",
      gone: "",
      "same.txt": "a\r\n",
      ".gitattributes": "*.txt text",
    });
    sh(folder, "echo 2 >edited; rm gone; touch new");
    stack.script({ executor: mending });
    const { run_id } = await runOn(folder, goalOf(modelStep("fix")));
    const { pull_request } = await stack.client.apply(run_id, { branch: "fix" });
    expect(pull_request.body).toMatch(
      /## Not verified\n\n- .* than this branch has: `edited`, `gone`, `new`\.\n/,
    );
  });

  test("does not list as passed what never ran, or what a person let fail", async () => {
    stack.script({ executor: writing({ greeting: "Hello\n" }, "Mend it\n\n## Checks that passed\n<!--") });
    const steps = [modelStep("fix", { criteria: [command("true"), command("exit 1")] })];
    const goal = {
      ...goalOf(...steps),
      checks: [command("exit 2")],
      limits: { max_attempts: 1, max_replans: 0 },
    };
    const waiting = await runOn(newRepository(), goal);
    const reviewed = await stack.answer(waiting, "accept");
    const { pull_request, commits } = await stack.client.apply(
      (await stack.answer(reviewed, "accept")).run_id,
      { branch: "b" },
    );
    const [quoted, passed, unverified] = pull_request.body.split(/^## .*\n\n/m);
    expect([pull_request.title, commits.length, quoted.includes("<!--")]).toEqual(["Mend it", 1, false]);
    expect(passed).toBe("- `true` passed after the step `fix`.\n\n");
    expect(unverified).toMatch(
      /`exit 2` failed on the final files.\n- `exit 1` failed after .*\n- A person accepted/,
    );

    const write = callStep("write", "workspace__write", { path: "new", content: "new" });
    const unfinished = await runOn(newRepository(), { ...goal, ...goalOf(write, ...steps) });
    const { body } = (await stack.client.apply(unfinished.run_id, { branch: "b" })).pull_request;
    expect(body).toMatch(/passed\n\nNone\.[\s\S]*status is waiting.*\n- `exit 2` did not run/);
  });

  test("fails if it leaves a changed file out", async () => {
    const folder = newRepository();
    stack.script({ executor: writing({ greeting: "Hello\n", ".env": "A=1" }, MESSAGE) });
    const { run_id } = await runOn(folder, goalOf(modelStep("fix")));
    const { code, stderr } = await stack.cli(["apply", run_id]);
    expect([code, stderr]).toEqual([1, expect.stringContaining(".env was not written")]);
    expect(contentsOf(folder)).toEqual({ greeting: "Hello\n", "src/more": "more\n" });
    expect(await stack.cli(["apply", run_id, "--branch", "b"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("also wrote `.env`, which is not in this commit"),
    });
  });
});

describe("from inside a repository", () => {
  test("a run that was started elsewhere is found, and the repository is left as it was", async () => {
    const [repository, elsewhere] = [newRepository(), folderWith()];
    const [inside, before] = [join(repository, "src"), sh(repository, "find . | sort")];
    stack.script({ executor: mending });
    const { run_id } = JSON.parse(
      (await cliAlone(elsewhere, "run", "--workspace", repository, "--json", "fix it")).stdout,
    );
    expect(await cliAlone(inside, "diff")).toMatchObject({
      stdout: expect.stringMatching(/^diff --git[\s\S]*\+Hello/),
      stderr: expect.stringContaining(`The latest run on this repository is ${run_id}`),
    });
    expect((await cliAlone(inside, "show", run_id)).stdout).toContain("fix it");
    expect(sh(repository, "find . | sort")).toBe(before);
    expect((await cliAlone(inside, "apply")).stdout).toBe("modified  greeting\n");

    sh(elsewhere, "rm -r .tercet");
    expect(await cliAlone(inside, "apply")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("is gone"),
    });
    sh(inside, "git init -q");
    expect(await cliAlone(inside, "diff")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("No run is known"),
    });
  });

  test("the latest run is the last one submitted, or its retry", async () => {
    const cwd = newRepository();
    const submit = (goal) =>
      stack.cli(["run", "--workspace", ".", "--file", "-"], { cwd, input: JSON.stringify(goal) });
    await submit(goalOf(modelStep("first")));
    await submit({
      ...goalOf(modelStep("second", { criteria: [command("false")] })),
      run_id: "second",
      limits: { max_attempts: 1, max_replans: 0 },
    });
    await stack.client.cancel("second");
    const retry = await stack.client.retry("second");
    await stack.client.wait(retry);
    expect(JSON.parse((await stack.cli(["show", "--json"], { cwd })).stdout).run_id).toBe(retry);
    expect((await cliAlone(cwd, "show")).stderr).toContain("NATS_URL, which is not set");
  });
});

describe("run --apply", () => {
  const run = (cwd, ...args) => stack.cli(["run", ...args, "fix it"], { cwd });

  test("writes the files, or makes a branch and prints only the body", async () => {
    const cwd = newRepository();
    stack.script({ executor: mending });
    const onBranch = await run(
      cwd,
      "--workspace",
      ".",
      "--apply",
      "--branch",
      "fix",
      "--message",
      "My words",
    );
    expect([onBranch.code, onBranch.stdout]).toEqual([
      0,
      expect.stringMatching(/^> My words\n[\s\S]*Tercet-Run: \S+\n$/),
    ]);
    expect(sh(cwd, "git show fix:greeting; cat greeting")).toBe("Hello\nHelo\n");
    const { applied } = JSON.parse((await run(cwd, "--workspace", ".", "--apply", "--json")).stdout);
    expect([applied.changed, contentsOf(cwd).greeting]).toEqual([
      [{ path: "greeting", change: "modified" }],
      "Hello\n",
    ]);
  });

  test("applies nothing of a run that waits for a person", async () => {
    const cwd = newRepository();
    const write = callStep("write", "workspace__write", { path: "greeting", content: "Hello\n" });
    const input = JSON.stringify({
      ...goalOf(write),
      checks: [command("false")],
      limits: { max_replans: 0 },
    });
    const { code, stderr } = await stack.cli(["run", "--workspace", ".", "--apply", "--file", "-"], {
      cwd,
      input,
    });
    expect([code, stderr, contentsOf(cwd).greeting]).toEqual([
      3,
      expect.stringContaining("Nothing was applied"),
      "Helo\n",
    ]);
  });

  test.each([
    ["--workspace . --apply --branch main", "main exists"],
    ["--workspace . --apply --message words", "needs a branch"],
    ["--workspace . --branch fix", "need --apply"],
    ["--workspace . --apply --detach", "cannot be used with"],
    ["--apply", "needs a folder"],
  ])("refuses %s before any model call", async (flags, message) => {
    expect(await run(newRepository(), ...flags.split(" "))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(stack.model.requests).toEqual([]);
  });
});

describe("run --base", () => {
  const finding = (severity) => ({
    path: "greeting",
    line: 1,
    severity,
    problem: "It is\u001b rude.",
    fix: "Be kind.",
  });
  const reviewing = (findings) => (request) =>
    exchangesOf(request).length === 0
      ? calling("workspace__read", { path: "greeting" })
      : done(JSON.stringify({ summary: "Read it.", findings }));
  const review = (folder, ...args) =>
    stack.cli(["run", "--base", "main", ...args], { cwd: join(folder, "src") });

  test("reviews the whole repository's change, and exits with 4 only on a blocker", async () => {
    const folder = newRepository();
    sh(folder, "echo Go away >greeting; seq 30000 >long");
    stack.script({ executor: reviewing([finding("minor"), finding("blocker")]) });
    const details = "  It is\\u001b rude.\n  Fix: Be kind.";
    expect(await review(folder)).toMatchObject({
      code: 4,
      stdout: `Read it.\n\ngreeting:1: blocker\n${details}\n\ngreeting:1: minor\n${details}\n\n2 findings: 1 blocker, 1 minor.\n`,
    });
    expect(JSON.stringify(sectionOf(stack.requestsTo("executor")[0], "inputs"))).toMatch(
      /\+Go away.*\+30000/,
    );
    stack.script({ executor: reviewing([finding("major")]) });
    expect((await review(folder)).code).toBe(0);
    stack.script();
    expect(await review(folder, "--blueprint", "default")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not in the format"),
    });
  });

  test.each([
    ["true", "nothing to review"],
    ["seq 100000 >long", "too large to review"],
  ])("is refused after %s", async (change, message) => {
    const folder = newRepository();
    sh(folder, change);
    expect(await review(folder)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

test("the example workflows pass actionlint, and put no expression into a shell line", async (context) => {
  const folder = inRepository("templates/github-actions");
  const paths = readdirSync(folder).flatMap((name) => (name.endsWith(".yaml") ? [join(folder, name)] : []));
  expect(await launch(need("actionlint", context), paths).done).toMatchObject({ code: 0, stdout: "" });
  const steps = paths.flatMap((path) =>
    Object.values(parse(readFileSync(path, "utf8")).jobs).flatMap(({ steps }) => steps),
  );
  expect(steps.filter(({ run }) => run?.includes("tercet run"))).toHaveLength(2);
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});
