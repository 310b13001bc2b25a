import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith, parseLines } from "./support/files.ts";
import { afterCalling, callStep, done, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { startStack, useStack } from "./support/stack.ts";
import { terminalFor } from "./support/terminal.ts";

const stack = useStack();

const fileOf = (content, name = "goal.json") => join(folderWith({ [name]: content }), name);
const rejecting = { critic: (request) => verdictOf(request, "retry", "Not good enough") };

test("run prints the answer alone on standard output, and progress on standard error", async () => {
  const { code, stdout, stderr } = await stack.cli(["run", "Say", "hello"], {
    env: { TERCET_JAEGER_URL: "http://jaeger.example/" },
  });
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Did: Do only\n" });
  expect(stderr).toMatch(
    /: Say hello.*^accept +only.*^Trace: http:\/\/jaeger.example\/trace\/[\da-f]{32}$/ms,
  );
});

test("a run can be detached, watched, listed and read", async () => {
  stack.script({ executor: (request) => afterCalling(request, ["ledger__look", { key: "k" }]) });
  const runId = (await stack.cli(["run", "--detach", "Look"])).stdout.trim();
  const run = JSON.parse((await stack.cli(["watch", runId, "--json"])).stdout);
  expect(run).toMatchObject({
    run_id: runId,
    status: "succeeded",
    reason: null,
    output: { only: expect.stringMatching(/^look k done\n/) },
    steps: [{ id: "only", status: "accepted", attempts: 1 }],
    requests: [],
    usage: { model_calls: 4 },
    trace_id: expect.stringMatching(/^[\da-f]{32}$/),
  });
  expect(JSON.parse((await stack.cli(["show", runId, "--json"])).stdout)).toMatchObject(run);
  expect((await stack.cli(["list", "--limit", "1"])).stdout).toMatch(
    new RegExp(`^RUN.*\n${runId} +succeeded +1/1 .*Look\n$`),
  );
  const events = parseLines((await stack.cli(["events", runId, "--json"])).stdout);
  expect([events[0].type, events.at(-1).type]).toEqual(["run_started", "run_ended"]);

  const full = (await stack.cli(["show", runId, "--full"])).stdout;
  expect(full.match(/^== .* ==$/gm)).toEqual([
    "== planner @plan:r1:a1 ==",
    "== executor only:r1:a1 ==",
    "== critic only:r1:a1 ==",
  ]);
  const sent = stack.model.requests.flatMap(({ system, messages }) => [
    system[0].text,
    messages[0].content[0].text,
  ]);
  for (const line of sent.flatMap((text) => text.split("\n"))) expect(full).toContain(line);
});

test("the calls of a fast step are each printed once, between the events that they came between", async () => {
  const calls = [
    ["ledger__look", { key: "a\u001b[2J", text: "long ".repeat(500) }],
    ["ledger__pay", { key: "b" }],
    ["ledger__look", { key: "c\nd", fail: true }],
    ["ledger__look", { key: "e", pad: 70_000 }],
  ];
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  const ran = await stack.cli(["run", "--file", fileOf({ ...goalOf(modelStep("a")), run_id: "fast" })]);
  for (const { stderr } of [ran, await stack.cli(["watch", "fast"])])
    expect(stderr.match(/^(start|call|checked|accept) .*/gm)).toEqual([
      "start     a",
      expect.stringMatching(/^call +a: ledger__look {"key":"a\\u001b\[2J","text":"[long ]{60}…"} → ok in /),
      expect.stringMatching(/^checked /),
      expect.stringMatching(/^call +a: ledger__pay {"key":"b"} → ok in .* · \$0\.\d+ so far$/),
      expect.stringContaining("→ failed: c d was declined"),
      expect.stringContaining('{"key":"e","pad":70000} → ok'),
      expect.stringMatching(/^accept /),
    ]);
});

test("a run that waits exits 3 and says how to answer, and one that fails exits 1", async () => {
  stack.script(rejecting);
  const waiting = await stack.cli(["run", "--file", fileOf({ run_id: "stuck", ...goalOf(modelStep("a")) })]);
  expect(waiting).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("tercet answer stuck <retry|replan|accept|skip|fail>"),
  });
  expect(await stack.cli(["answer", "stuck", "maybe"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("takes one of"),
  });
  expect((await stack.cli(["answer", "stuck", "fail", "--text", "Not worth it"])).code).toBe(0);
  expect(await stack.cli(["watch", "stuck"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Not worth it"),
  });
});

test("a goal file saved on Windows reads like a clean one", async () => {
  const file = fileOf(Buffer.from("\uFEFFgoal: |\r\n  Café\r\n  crème\r\n", "utf16le"), "goal.yaml");
  expect(JSON.parse((await stack.cli(["run", "--json", "--file", file])).stdout).goal).toBe("Café\ncrème\n");
});

test("text from goals and models cannot drive the terminal", async () => {
  const hostile = "x\u001b]0;owned\u0007\u009b2J";
  stack.script({ executor: () => done(hostile), critic: (request) => verdictOf(request, "accept", hostile) });
  const goal = {
    run_id: "hostile",
    goal: hostile,
    plan: { steps: [modelStep("a", { description: hostile })] },
  };
  const ran = await stack.cli(["run", "--file", "-"], { input: JSON.stringify(goal) });
  const reads = [
    ["show", "hostile", "--full"],
    ["show", "hostile", "--json"],
    ["events", "hostile"],
    ["list"],
  ];
  for (const { stdout, stderr } of [ran, ...(await Promise.all(reads.map((args) => stack.cli(args))))]) {
    expect(stdout).toContain("owned");
    expect(`${stdout}${stderr}`.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  }
});

describe("a mistake exits 2 with its cause and no stack trace", () => {
  test.each([
    [["run"], "Give one goal"],
    [["run", "--file", "gone.yaml"], "there is no such file"],
    [["run", "--file", fileOf("goal: [a", "goal.yaml")], "not valid YAML"],
    [
      ["run", "--file", fileOf({ goal: "x", limits: { max_attempts: "many" } })],
      "limits.max_attempts must be a number",
    ],
    [["run", "--file", fileOf("x".repeat(600_000), "goal.txt")], "over the limit of 512 KiB"],
    [["show", "nope"], "There is no run nope"],
    [["watch", "a.*"], "run_id must be"],
    [["serve", "judge"], "Allowed choices are"],
    [
      ["serve", "orchestrator", "--config", fileOf({ blueprints: { default: { on_exhausted: "ask" } } })],
      "on_exhausted must be one of",
    ],
  ])("case %#: $1", async (args, message) => {
    const { code, stderr } = await stack.cli(args);
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
    expect(stderr).not.toMatch(/^\s+at /m);
  });
});

test("a run says which worker it lacks, and goes on when that starts", async () => {
  const partial = await startStack({ services: ["orchestrator", "planner"] });
  onTestFinished(() => partial.stop());
  const runId = await partial.client.submit("Go");
  const shown = async () => (await partial.cli(["show", runId])).stdout;
  await expect.poll(shown).toContain("Planning waits for an executor");
  await partial.serve("executor");
  await expect.poll(shown).toContain("No critic is running. Start one with: tercet serve critic");
  await partial.serve("critic");
  expect((await partial.client.wait(runId)).status).toBe("succeeded");
});

test("at a terminal, steps are shown live and a request is asked on the spot", async (context) => {
  const { screen, start, type } = terminalFor(context, stack.env);
  stack.script({
    ...rejecting,
    executor: async () => {
      await expect.poll(screen).toMatch(/first +executing .*Do first\n.*second +pending/);
    },
  });
  const file = fileOf({ ...goalOf(modelStep("first"), modelStep("second")), limits: { max_attempts: 1 } });
  start("run", "--file", file);

  await expect.poll(screen).toContain("retry, replan, accept, skip, fail?");
  stack.script();
  type("retry Try harder", "Enter");
  await expect.poll(screen).toContain("exit 0");
  expect(screen()).not.toContain("executing");
  expect(JSON.stringify(stack.requestsTo("executor")[0])).toContain("Try harder");
});

test("at a terminal a call can be edited, a question goes when another answers it, and the rest are approved at once", async (context) => {
  const { screen, start, type } = terminalFor(context, stack.env);
  const each = callStep("each", "ledger__erase", { key: { $from: "/item" } }, { for_each: "/input" });
  const goal = {
    ...goalOf(each),
    run_id: "asked",
    input: ["t1", "t2", "t3", "t4"],
    limits: { max_parallel_steps: 1 },
  };
  start("run", "--file", fileOf(goal));

  await expect.poll(screen).toContain("approve, deny, edit, all?");
  type("edit", "Enter");
  await expect.poll(screen).toContain('Approve with: {"key":"t1"}');
  type("BSpace", "BSpace", '-edited"}', "Enter");
  await expect.poll(screen).toMatch(/Request q2.*all\?/s);
  await stack.client.answer("asked", "approve", { request: "q2" });
  await expect.poll(screen).toMatch(/Request q3.*all\?/s);
  type("all", "Enter");
  await expect.poll(screen).toContain("Answer 2 requests with approve?");
  type("y", "Enter");
  await expect.poll(screen).toContain("exit 0");
  expect(stack.ledger().flatMap(({ tool, key }) => (tool === "erase" ? [key] : []))).toEqual([
    "t1-edited",
    "t2",
    "t3",
    "t4",
  ]);
});
