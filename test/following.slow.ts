import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { exchangesOf } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, freePort } from "./support/files.ts";
import { Network } from "./support/network.ts";
import { startTercet } from "./support/processes.ts";
import { afterCalling, callStep, descriptionIn, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { ledgerServer, useStack } from "./support/stack.ts";
import { terminalFor } from "./support/terminal.ts";

const stack = useStack();

const fileOf = (goal) => join(folderWith({ "goal.json": goal }), "goal.json");
const start = (args, env) => startTercet(args, { env: { ...stack.env, ...env } });
const look = (key, more) => ["ledger__look", { key, ...more }];
const keysCalledIn = (text) => Array.from(text.matchAll(/^call .*"key":"([^"]*)"/gm), ([, key]) => key);

/** A tool call with `hold_until: hold.path` returns once the hold is released. */
function newHold() {
  const path = join(folderWith(), "released");
  const release = () => writeFileSync(path, "");
  onTestFinished(release);
  return { path, release };
}

/** Makes the calls, and then keeps the model's last turn open until the returned function is called. */
function scriptSilenceAfter(...calls) {
  let speak = () => {};
  const spoken = new Promise((resolve) => (speak = resolve));
  onTestFinished(() => speak());
  stack.script({
    async executor(request) {
      if (exchangesOf(request).length === calls.length) await spoken;
      return afterCalling(request, ...calls);
    },
  });
  return speak;
}

test("in a pipe, watch and show tell of calls, cost and waits while the step is still open", async () => {
  const hold = newHold();
  const speak = scriptSilenceAfter(look("first"), look("slow", { hold_until: hold.path }));
  const runId = await stack.client.submit(goalOf(modelStep("a")));
  const watching = start(["watch", runId, "--json"]);
  await watching.printed('a: calling ledger__look {"key":"slow"');
  expect(watching.stderr).toMatch(/^call +a: ledger__look {"key":"first"} → ok in .* · \$0\.\d+ so far$/m);
  hold.release();

  await watching.printed("a: waiting for the model for 1");
  const shown = (await stack.cli(["show", runId])).stdout;
  expect(shown).toMatch(/^running .* tokens · \$0\.\d+$/m);
  expect(shown).toMatch(/^ +a: waiting for the model for 1\d s, after 2 tool calls\n.*"first"} → ok/m);
  const { usage, activity } = JSON.parse((await stack.cli(["show", runId, "--json"])).stdout);
  expect(usage.model_calls).toBe(0);
  expect(activity).toMatchObject({
    usage: { model_calls: 3 },
    tasks: [{ step_id: "a", state: "waiting_for_model", tool_calls: 2 }],
  });

  speak();
  const { stdout, stderr } = await watching.done;
  expect(JSON.parse(stdout).status).toBe("succeeded");
  expect(keysCalledIn(stderr)).toEqual(["first", "slow"]);
  expect(stderr.match(/^working /gm)).toHaveLength(2);
});

test("at a terminal, calls scroll by, and the table has the cost and what the step waits for", async (context) => {
  const { screen, start } = terminalFor(context, stack.env);
  const speak = scriptSilenceAfter(look("first"));
  start("run", "--file", fileOf(goalOf(modelStep("a"))));
  await expect
    .poll(screen)
    .toMatch(/^call +a: .*"first".*^▸ a +executing +waiting for the model for \d s.*running .* \$0\.\d+/ms);
  speak();
  await expect.poll(screen).toContain("exit 0");
  expect(keysCalledIn(screen())).toEqual(["first"]);
  expect(screen()).not.toContain("waiting for the model");
});

test("calls that are made while the connection is down are shown afterwards, and none is repeated", async () => {
  const network = new Network();
  onTestFinished(() => network.close());
  const address = await network.link("cli", "nats", Number(new URL(stack.env.NATS_URL).port));
  const hold = newHold();
  const calls = [look("before"), look("held", { hold_until: hold.path }), look("after")];
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  const runId = await stack.client.submit(goalOf(modelStep("a")));
  const watching = start(["watch", runId], { NATS_URL: `nats://${address}` });
  await watching.printed('"before"} → ok');

  network.close();
  hold.release();
  await stack.client.wait(runId);
  await watching.printed("The bus cannot be reached");
  await network.link("cli", "nats", Number(new URL(stack.env.NATS_URL).port), Number(address.split(":")[1]));
  const { code, stderr } = await watching.done;
  expect([code, keysCalledIn(stderr)]).toEqual([0, ["before", "held", "after"]]);
});

test("a call that is open when its run is stopped gets a line", async () => {
  const runId = await stack.client.submit(
    goalOf(callStep("a", ...look("cut", { hold_until: newHold().path }))),
  );
  await expect.poll(() => stack.ledger("cut").length).toBe(1);
  // A frozen executor cannot journal how the call ended.
  const { child } = stack.latest("executor");
  child.kill("SIGSTOP");
  onTestFinished(() => void child.kill("SIGCONT"));
  await stack.client.cancel(runId);
  expect((await stack.cli(["watch", runId])).stderr).toMatch(/^call +a: .*"cut".* → no result$/m);
});

test("so is a call that a healthy executor gave up when its run was cancelled", async () => {
  const runId = await stack.client.submit(
    goalOf(callStep("a", "ledger__look", { key: "given-up", hold_until: newHold().path })),
  );
  await expect.poll(() => stack.ledger("given-up")).toHaveLength(1);
  const reports = () => stack.logs().filter(({ msg, run_id }) => msg === "reported" && run_id === runId);
  await stack.client.cancel(runId);
  await expect.poll(reports).toHaveLength(1);
  expect((await stack.cli(["watch", runId])).stderr).toMatch(/^call +a: .*"given-up".* → no result$/m);
});

test("the calls of a small batch are shown even after a later plan has replaced it", async () => {
  stack.script({
    critic: (request) =>
      descriptionIn(request) === "Do each" ? verdictOf(request, "escalate", "No") : undefined,
    executor: (request) =>
      descriptionIn(request) === "Do only" ? undefined : afterCalling(request, look("item")),
  });
  const each = modelStep("each", { for_each: "/input", done_when: "It was looked at" });
  const { run_id, replaced_steps } = await stack.run({ ...goalOf(each), input: [1] });
  expect(replaced_steps.map(({ id }) => id)).toContain("each-1");
  expect(keysCalledIn((await stack.cli(["watch", run_id])).stderr)).toEqual(["item"]);
});

test("a failure too long to be kept in the journal's page is shown by its beginning", async () => {
  const goal = goalOf(callStep("a", ...look("long ".repeat(15_000), { fail: true })));
  const { stderr } = await start(["run", "--file", fileOf({ ...goal, limits: { max_attempts: 1 } })]).done;
  expect(stderr).toMatch(/^call +a: .* → failed: long long/m);
});

test("a batch in a pipe gets progress lines, and its failures are shown but folded", async () => {
  const hold = newHold();
  const input = Array.from({ length: 30 }, (_, n) => ({
    key: `k${n}`,
    fail: n >= 20,
    hold_until: n === 0 ? hold.path : process.execPath,
  }));
  const args = Object.fromEntries(Object.keys(input[0]).map((name) => [name, { $from: `/item/${name}` }]));
  const each = callStep("each", "ledger__look", args, { for_each: "/input" });
  const running = start(["run", "--file", fileOf({ ...goalOf(each), input, limits: { max_attempts: 1 } })]);
  await running.printed("19 of 30 items done");
  hold.release();
  const { code, stderr } = await running.done;
  expect(code).toBe(3);
  expect(stderr.match(/^call +each-\d+: .* → failed: k2\d was declined/gm)).toHaveLength(3);
  expect(stderr).not.toContain("→ ok");
  const foldedCalls = Array.from(stderr.matchAll(/^call +each: (\d+) more like that/gm), ([, n]) =>
    Number(n),
  );
  expect(foldedCalls.reduce((sum, count) => sum + count, 0)).toBe(7);
  expect(stderr.match(/^Request /gm)).toHaveLength(3);
  expect(stderr).toContain("7 more requests are open");
});

test("at a terminal, up prints a run's start, wait and end and the services' warnings, and no JSON", async (context) => {
  const missing = { command: "/no/such/server" };
  const folder = folderWith({
    "tercet.yaml": { mcpServers: { ledger: ledgerServer(join(folderWith(), "ledger.jsonl")), missing } },
    "goal.json": {
      ...goalOf(callStep("a", "ledger__erase", { key: "k" })),
      run_id: "r",
      goal: "Erase\u001b[2J k",
    },
  });
  const env = { TERCET_DATA_DIR: join(folder, ".tercet"), TERCET_PORT: "0" };
  const cli = (...args) => startTercet(args, { cwd: folder, env }).done;
  const { screen, start, type } = terminalFor(context, env);
  start("up", "--port", String(await freePort()), "--config", join(folder, "tercet.yaml"));
  await expect.poll(screen).toContain("Ctrl-C stops the stack");
  await cli("run", "--file", "goal.json");
  await cli("answer", "r", "approve", "--request", "q1");
  await expect
    .poll(screen)
    .toMatch(/^[\d:]{8} started +r: Erase\\u001b\[2J k\n.* waiting +r .*tercet watch r\n.* succeeded r$/m);
  expect(screen()).toMatch(/^[\d:]{8} warning +executor: .*missing/m);
  type("C-c");
  await expect.poll(screen).toContain("exit 0");
  expect(screen()).not.toContain('"level"');
});
