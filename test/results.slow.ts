import { connectBus, readMessages } from "@tercet/bus";
import { connect } from "@tercet/client";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { connectPlainly } from "./support/keys.ts";
import { startNats } from "./support/nats.ts";
import { misfitsOf } from "./support/schemas.ts";
import { callStep, done, draftStep, goalOf, planOf } from "./support/script.ts";
import { startStack, useStack } from "./support/stack.ts";
import { formatHeaders, plainSubmitter } from "./support/submitter.ts";

const stack = useStack();
const as = (name) => plainSubmitter(stack.envOf(name), name);
const look = (run_id) => ({ run_id, ...goalOf(callStep("a", "ledger__look", { key: run_id })) });
const waiting = (run_id) => ({
  run_id,
  ...goalOf({ id: "scan", description: "Wait", wait: { signal: "scan" } }),
});

async function nodeClient(options = {}) {
  const client = await connect({ env: stack.envOf("app"), ...options });
  onTestFinished(() => client.close());
  return client;
}

test("a result is heard live, and can be fetched by a submitter that was offline", async () => {
  const app = await as("app");
  const goal_sequence = await app.submit(look("live"));
  const result = await app.resultWith({ goal_sequence });
  expect(result).toMatchObject({
    run_id: "live",
    first_run_id: "live",
    status: "succeeded",
    output: { a: { got: { key: "live" } } },
  });
  expect(misfitsOf("messages/results", result)).toEqual([]);
  expect((await stack.client.show("live")).submitter).toBe("app");
  const { cursor } = await app.send("results", {});
  await app.submit(waiting("missed"));
  await app.nats.close();

  await stack.client.signal("missed", "scan");
  await stack.client.wait("missed");
  const back = await as("app");
  await expect
    .poll(async () => (await back.send("results", { after: cursor })).results)
    .toMatchObject([{ run_id: "missed" }]);
  expect((await back.send("results", { run_id: "live" })).results).toEqual([result]);
  expect((await (await as("rival")).send("results", {})).results).toEqual([]);
});

test("a refused goal has a result that says which goal it was, and so has the goal when it is sent again", async () => {
  const app = await as("app");
  expect(await app.resultWith({ goal_sequence: await app.submit("{broken") })).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("is not JSON"),
  });
  await app.resultWith({ goal_sequence: await app.submit(look("taken")) });
  const conflict = await app.resultWith({
    goal_sequence: await app.submit({ run_id: "taken", goal: "Other" }),
  });
  expect(conflict).toMatchObject({ status: "failed", requested_run_id: "taken" });

  const letter = (await stack.admin.deadLetters()).find(({ run_id }) => run_id === conflict.run_id);
  expect(await app.resultWith({ run_id: await stack.admin.resendDeadLetter(letter.id) })).toMatchObject({
    status: "succeeded",
  });
});

test("a submitter can neither hear, steer nor pose as another, and an id tells it only that the id is taken", async () => {
  const [app, rival] = [await as("app"), await as("rival")];
  const overheard = [];
  rival.nats.subscribe("_INBOX.>", { callback: (_, message) => overheard.push(message.string()) });
  await app.submit(waiting("private"));
  await app.resultWith({ goal_sequence: await app.submit(look("secret")) });
  await app.send("results", { run_id: "secret" });

  for (const subject of [
    "goals.app",
    "commands.cancel.app",
    "commands.own_cancel.app",
    "commands.results.app",
    "results.app.x",
  ])
    await expect(rival.nats.request(`tercet.${subject}`, "{}"), subject).rejects.toThrow(
      "Permissions Violation",
    );
  for (const subject of ["results.app.*", "results.*.*", "replies.app.*"])
    await expect(rival.nats.subscribe(`tercet.${subject}`)[Symbol.asyncIterator]().next()).rejects.toThrow(
      "Permissions Violation",
    );

  const refusals = [];
  for (const goal of [look("secret"), { run_id: "secret", goal: "A guess" }])
    refusals.push(await rival.resultWith({ goal_sequence: await rival.submit(goal) }));
  expect(refusals).toMatchObject(Array(2).fill({ status: "failed", reason: refusals[0].reason, output: {} }));

  for (const run_id of ["private", "secret", "no-such-run"])
    for (const kind of ["tell", "signal", "cancel", "results"])
      expect(await rival.send(kind, { run_id, text: "Stop", name: "scan", part: 1 })).toEqual({
        command_id: expect.any(String),
        status: "refused",
        reason: `rival has no run ${run_id}.`,
      });
  // With an import that renames through a wildcard, this would also crash nats-server 2.10.27.
  const cancel = JSON.stringify({ command_id: "c", run_id: "private" });
  for (const reply of ["tercet.commands.cancel.app", "tercet.goals.app"])
    rival.nats.publish("tercet.commands.results.rival", cancel, { reply, headers: formatHeaders() });
  await rival.send("results", {});
  expect((await stack.events({ run_id: "private" })).filter((event) => event.command_id)).toEqual([]);
  expect(overheard.filter((text) => !text.startsWith('{"stream":'))).toEqual([]);
  expect(app.results.map(({ run_id }) => run_id)).toEqual(["secret"]);
});

test("a submitter steers its own runs, hears why a command was refused, and gets the results of the whole chain", async () => {
  const app = await as("app");
  await app.submit(waiting("mine"));
  expect(await app.send("signal", { run_id: "mine", name: "scan", data: { at: "depot" } })).toMatchObject({
    status: "applied",
  });
  expect((await app.resultWith({ run_id: "mine" })).output).toEqual({ scan: { at: "depot" } });
  expect(await app.send("cancel", { run_id: "mine" })).toMatchObject({
    status: "refused",
    reason: expect.stringContaining("ended"),
  });
  expect((await app.send("tell", { run_id: "mine" })).reason).toContain("text is required");
  expect((await app.send("cancel", { run_id: "mine" }, { "Tercet-Format": "99" })).status).toBe("refused");
  expect((await app.send("cancel", { run_id: "mine" }, { "Tercet-Blob": "mine/x" })).reason).toContain(
    "in the message itself",
  );

  const { run_id } = await app.send("tell", { run_id: "mine", text: "Also say thanks" });
  expect(run_id).toMatch(/^auto-follow-up-/);
  expect(await app.resultWith({ run_id })).toMatchObject({ first_run_id: "mine" });

  await app.submit(waiting("again"));
  await app.send("cancel", { run_id: "again" });
  await app.resultWith({ run_id: "again", status: "cancelled" });
  const retry = await stack.client.retry("again");
  expect(await app.send("signal", { run_id: "again", name: "scan" })).toMatchObject({
    status: "applied",
    run_id: retry,
  });
  expect(await app.resultWith({ run_id: retry })).toMatchObject({
    first_run_id: "again",
    status: "succeeded",
  });
});

test("a goal that is still queued can be cancelled by its submitter, and by no other", async () => {
  const [app, rival] = [await as("app"), await as("rival")];
  const { consumers } = await stack.plain.jetstreamManager();
  await stack.latest("orchestrator").stop();
  await app.submit(look("queued"));
  // The test holds the goal's lease, so no orchestrator is handed it.
  const held = await (await stack.plain.jetstream().consumers.get("tercet_goals", "goals")).next();
  await stack.serve("orchestrator");
  expect((await rival.send("cancel", { run_id: "queued" })).status).toBe("refused");
  expect((await app.send("results", { run_id: "queued" })).results).toEqual([]);
  expect((await app.send("cancel", { run_id: "queued" })).status).toBe("applied");
  held.nak();
  await expect.poll(async () => (await consumers.info("tercet_goals", "goals")).num_ack_pending).toBe(0);
  expect(app.results).toMatchObject([{ run_id: "queued", status: "cancelled" }]);
  expect(stack.ledger("queued")).toEqual([]);
});

test("the Node client runs, tells, signals and cancels with a submitter's key", async () => {
  const client = await nodeClient();
  stack.script({ executor: () => done('{"total": 42}') });
  const goal = { run_id: "typed", goal: "Add up" };
  for (const _ of ["first", "again"])
    expect(await client.run(goal, { output: z.object({ total: z.number() }) })).toEqual({ total: 42 });
  await expect(client.run({ ...goal, goal: "Another" })).rejects.toThrow("conflict");
  await stack.run(look("not-mine"));
  await expect(client.run(look("not-mine"))).rejects.toThrow("conflict");
  await expect(client.run({ goal: "Go", blueprint: "none" })).rejects.toThrow("The goal was refused");
  await expect(client.cancel("not-mine")).rejects.toThrow("app has no run not-mine");

  stack.script({ planner: () => planOf(draftStep("more")), executor: () => done('{"total": 43}') });
  expect(await client.result(await client.tell("typed", "Once more"))).toMatchObject({
    first_run_id: "typed",
    result: { total: 43 },
  });
  await client.submit(waiting("node-signal"));
  await expect.poll(() => stack.client.show("node-signal").catch(String)).toMatchObject({ submitter: "app" });
  await expect(client.run({ run_id: "node-signal", goal: "Another" })).rejects.toThrow("conflict");
  await client.signal("node-signal", "scan", { data: 7 });
  expect((await client.result("node-signal")).output).toEqual({ scan: 7 });
  expect(await client.cancel(await client.submit(waiting("node-cancel")))).toMatchObject({
    status: "cancelled",
  });
});

test("the command tells, signals and cancels with a submitter's key, and reports only what it can know", async () => {
  const cli = (...args) => stack.cli(args, { env: stack.envOf("app") });
  const client = await nodeClient();
  const start = async (runId) => {
    await client.submit(waiting(runId));
    await expect.poll(() => stack.client.show(runId).catch(String)).toMatchObject({ status: "sleeping" });
  };

  await start("cli-signal");
  expect(await cli("signal", "cli-signal", "scan", "--data", "7")).toMatchObject({
    code: 0,
    stdout: "cli-signal\n",
    stderr: "Run cli-signal has the signal scan.\n",
  });
  expect((await client.result("cli-signal")).output).toEqual({ scan: 7 });

  stack.script({ planner: () => planOf(draftStep("more")) });
  const told = await cli("tell", "cli-signal", "Once more", "--json");
  expect(told.code).toBe(0);
  const { run_id } = JSON.parse(told.stdout);
  expect(told.stderr).toBe(`Run ${run_id} has the message.\n`);
  expect(await client.result(run_id)).toMatchObject({ first_run_id: "cli-signal", status: "succeeded" });

  await start("cli-cancel");
  const cancelled = await cli("cancel", "cli-cancel", "--text", "Not needed", "--json");
  const result = await client.result("cli-cancel");
  expect(result.reason).toContain("Not needed");
  expect(cancelled).toMatchObject({ code: 0, stderr: `cancelled cli-cancel\n${result.reason}\n` });
  expect(JSON.parse(cancelled.stdout)).toEqual(result);
});

test("a key that may not publish under its client's name still submits, with no name", async () => {
  const runId = await (await nodeClient({ principal: "renamed" })).submit(look("unnamed"));
  expect(await stack.client.wait(runId)).toMatchObject({ status: "succeeded", submitter: null });
});

test("a result that is too large for a message comes in parts", async () => {
  const [app, client] = [await as("app"), await nodeClient()];
  const waits = ["a", "b", "c", "d", "e", "f"].map((id) => ({
    id,
    description: "Wait",
    depends_on: [],
    wait: { signal: id },
  }));
  const data = "é".repeat(30_000);
  await client.submit({ run_id: "large", ...goalOf(...waits) });
  for (const { id } of waits) await client.signal("large", id, { data });
  expect(await app.resultWith({ run_id: "large" })).toMatchObject({
    status: "succeeded",
    output: {},
    parts: 2,
  });
  expect(Object.values((await client.result("large")).output)).toEqual(Array(6).fill(data));
  expect((await app.send("results", { run_id: "large", part: 3 })).status).toBe("refused");
});

test("an older store takes named goals at once, an open bus replies too, and a result goes with its run", async () => {
  const nats = await startNats();
  const plain = await connectPlainly({ NATS_URL: nats.url });
  const older = { name: "tercet_goals", subjects: ["tercet.goals"], retention: "workqueue" };
  await (await plain.jetstreamManager()).streams.add(older);
  const open = await startStack({ nats, services: ["orchestrator"], config: { retention: "1s" } });
  const bus = await connectBus(open.env, { name: "test" });
  onTestFinished(() => Promise.all([open.stop(), bus.close(), plain.close()]).then(nats.stop));

  const app = await plainSubmitter(open.env, "app");
  await app.submit(waiting("brief"));
  expect((await app.send("cancel", { run_id: "brief" })).status).toBe("applied");
  await expect.poll(() => readMessages(bus, "results.app.*")).toHaveLength(1);
  await expect.poll(() => readMessages(bus, "results.app.*")).toEqual([]);
});
