import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { contentsOf, sh } from "../packages/workspace/src/workspace.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { repositoryWith, writing } from "./support/repositories.ts";
import { callStep, goalOf, modelStep } from "./support/script.ts";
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
