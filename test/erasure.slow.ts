import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { connectBus, readMessages, sendJson, subjects } from "@tercet/bus";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { afterCalling, callStep, draftStep, goalOf, modelStep, planOf } from "./support/script.ts";
import {
  lookGoal,
  newLatch,
  searchStreams,
  stackForOneTest,
  submitAll,
  untilIdle,
} from "./support/sharing.ts";
import { plainSubmitter } from "./support/submitter.ts";

const MARKER = "M4RKER";
const scope = `acme/${MARKER}`;
const tracesOf = (stack, marker = MARKER) =>
  searchStreams(stack, (text) => text.includes(marker) && text.slice(0, 120));
const config = {
  blueprints: { default: { memory: { playbooks: true } } },
  scopes: { [`${scope}/held`]: { max_running: 1 } },
  tools: { ledger__pay: { identity: ["key"] } },
  // Nothing listens there, so every notice stays owed.
  webhooks: { down: { url: "http://127.0.0.1:1/", secret: `whsec_${randomBytes(24).toString("base64")}` } },
};

test("erasing a scope leaves no trace of it in any stream, and leaves the other scopes whole", async () => {
  const stack = await stackForOneTest({ config });
  const { client } = stack;
  const marked = (goal, below = "") => ({ ...goal, goal: `About ${MARKER}`, scope: `${scope}${below}` });
  stack.script({
    planner: () =>
      planOf(draftStep(`s${stack.requestsTo("planner").length}`, { description: `Look up ${MARKER}` })),
    executor: (request) => afterCalling(request, ["ledger__look", { key: MARKER }]),
  });
  const planned = await stack.run(marked({}));
  await client.wait(await client.tell(planned.run_id, `And ${MARKER} again`));
  await stack.run(marked(lookGoal(MARKER, { pad: 1_500_000 })));
  await stack.run(marked(goalOf(callStep("a", "ledger__erase", { key: MARKER }))));
  await client.submit(
    marked(goalOf({ id: "a", description: MARKER, wait: { signal: "never", timeout: "7d" } })),
  );
  const files = goalOf(callStep("a", "workspace__read", { path: MARKER }));
  await client.wait(await client.submit(marked(files), { workspace: folderWith({ [MARKER]: MARKER }) }));
  const app = await plainSubmitter(stack.envOf("app"), "app");
  await app.resultWith({ goal_sequence: await app.submit(marked({ blueprint: "absent" })) });
  const neighbour = await stack.run({ ...lookGoal("neighbour"), scope: "acme/M4RK" });
  const held = lookGoal(MARKER, { hold_until: newLatch().path });
  await submitAll(client, [marked(held, "/held"), marked(held, "/held")]);
  await expect.poll(async () => await client.status()).toMatchObject({ queued_runs: 1, unlearned_runs: 0 });
  // Its task stays queued.
  await stack.latest("planner").stop();
  await client.submit(marked({}));
  await expect.poll(async () => (await client.status()).roles.planner.queued).toBe(1);
  expect(Object.keys(await tracesOf(stack)).map((name) => name.replace("tercet_", ""))).toEqual(
    expect.arrayContaining([
      "OBJ_blobs",
      "events",
      "journal",
      "results",
      "index",
      "dead",
      "notices",
      "memory",
      "queued",
      "working",
      "tasks_plan",
    ]),
  );

  expect(await stack.cli(["erase", "--scope", scope])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would erase 10 runs"),
  });
  const { stdout } = await stack.cli(["erase", "--scope", scope, "--yes"]);
  expect(stdout).toMatch(
    /^Cancelled 5 runs\. Removed 10 logs, \d+ journals, \d+ blobs, 10 results, 10 index rows, 1 dead letter, \d+ webhook calls, 1 memory item, /,
  );
  expect(await tracesOf(stack)).toEqual({});
  const bus = await connectBus(stack.envOf("admin"), { name: "test" });
  onTestFinished(() => bus.close());
  // The heads of prompts are shared with other runs, and were among the streams that have just been searched.
  expect((await bus.blobs.list()).filter(({ name }) => !name.startsWith("@prompts-"))).toEqual([]);
  expect(await client.list()).toEqual([neighbour]);
  expect((await stack.cli(["erase", "--scope", scope, "--yes"])).stdout).toContain("nothing was removed");
});

test("an erasure is finished by another orchestrator, if one is killed in the middle of it", async () => {
  const stack = await stackForOneTest({ env: { TERCET_LEASE_MS: "1000" } });
  await submitAll(
    stack.client,
    Array.from({ length: 150 }, () => ({ ...lookGoal(MARKER), scope })),
  );
  await untilIdle(stack);
  const { streams } = await stack.plain.jetstreamManager();
  const countEntries = async () => (await streams.info("tercet_events")).state.messages;
  const entries = await countEntries();

  const erasing = stack.client.erase({ scope });
  await expect.poll(countEntries, { interval: 1 }).toBeLessThan(entries);
  await stack.latest("orchestrator").stop("SIGKILL");
  expect(await countEntries()).toBeGreaterThan(0);
  await stack.serve("orchestrator");
  await erasing;
  expect([await tracesOf(stack), await countEntries()]).toEqual([{}, 0]);
});

test("a run goes with its chain, its id can be used again, and its write is not silently made twice", async () => {
  const stack = await stackForOneTest({ config });
  const { client } = stack;
  const pay = {
    ...goalOf(
      callStep("a", "ledger__pay", { key: "order-1", note: MARKER }),
      callStep("b", "ledger__look", { key: "k", fail: true }),
    ),
    run_id: "ticket",
  };
  await stack.answer(await stack.run(pay), "fail");
  const retry = await client.wait(await client.retry("ticket"));
  expect(await client.erase({ run_id: "ticket" })).toMatchObject({ cancelled_runs: 1, removed: { logs: 2 } });
  await expect(client.show(retry.run_id)).rejects.toThrow("There is no run");
  expect(await tracesOf(stack)).toEqual({});

  expect((await stack.run(pay)).requests).toMatchObject([{ kind: "approval", cause: "repeat" }]);
  expect(stack.ledger("order-1")).toHaveLength(1);
});

test("a follow-up that is sent during an erasure is refused, or goes with the chain", async () => {
  const stack = await stackForOneTest();
  for (const delayMs of [0, 2, 5, 10, 25, 50]) {
    const { run_id } = await stack.run({ ...lookGoal(MARKER), goal: `About ${MARKER}` });
    const erasing = stack.admin.erase({ run_id });
    // The delay waits for nothing. It moves the message through the stages of the erasure.
    await setTimeout(delayMs);
    const telling = stack.client.tell(run_id, "And again", { signal: AbortSignal.timeout(2_000) });
    await Promise.allSettled([telling, erasing]);
    expect(await tracesOf(stack), `after ${delayMs} ms`).toEqual({});
  }
});

test("a run whose row has no team, as earlier releases wrote it, is found by its scope", async () => {
  const stack = await stackForOneTest();
  const { run_id } = await stack.run({ ...lookGoal(MARKER), scope });
  const bus = await connectBus(stack.envOf("orchestrator"), { name: "test" });
  onTestFinished(() => bus.close());
  const readRows = () => readMessages(bus, subjects.index("*", "*", "*", run_id));
  await expect.poll(readRows).toMatchObject([{ subject: expect.stringContaining("succeeded") }]);
  const [row] = await readRows();
  const { scope: _scope, submitter: _submitter, ...summary } = JSON.parse(Buffer.from(row.body));
  await sendJson(bus, subjects.teamlessIndex("succeeded", "default", run_id), summary, { owner: run_id });
  await bus.remove(row.subject, row.sequence);

  expect(await stack.client.summaries({ scope })).toMatchObject([{ run_id }]);
  expect((await stack.client.erase({ scope })).removed).toMatchObject({ logs: 1, index_rows: 1 });
  expect(await tracesOf(stack)).toEqual({});
});

test("a worker that wakes after the erasure does nothing, and leaves nothing", async () => {
  const stack = await stackForOneTest({ env: { TERCET_CONCURRENCY: "1" } });
  const { client } = stack;
  const latch = newLatch();
  const paying = (key) => ({
    ...goalOf(callStep("a", "ledger__pay", { key, hold_until: latch.path, note: MARKER }), modelStep("b")),
    scope,
  });
  await client.submit(paying("begun"));
  await expect.poll(() => stack.ledger().length).toBe(1);
  await client.submit(paying("not begun"));
  await expect.poll(async () => (await client.status()).roles.executor.queued).toBe(1);

  const { child } = stack.latest("executor");
  child.kill("SIGSTOP");
  expect((await client.erase({ scope })).cancelled_runs).toBe(2);
  latch.open();
  child.kill("SIGCONT");
  expect((await stack.run(goalOf(callStep("a", "ledger__pay", { key: "later" })))).status).toBe("succeeded");
  await untilIdle(stack);
  expect(stack.ledger().map(({ key }) => key)).toEqual(["begun", "later"]);
  expect([await tracesOf(stack), await client.deadLetters()]).toEqual([{}, []]);
});
