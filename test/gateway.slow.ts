import { text } from "node:stream/consumers";
import { connectBus, sendJson, subjects } from "@tercet/bus";
import { expect, onTestFinished, test } from "vitest";
import { framesIn, startGateway } from "./support/gateway.ts";
import { restartableNats } from "./support/nats.ts";
import { callStep, goalOf } from "./support/script.ts";
import { startStack } from "./support/stack.ts";

async function startAll() {
  const nats = await (await restartableNats()).start();
  const stack = await startStack({ nats });
  onTestFinished(() => stack.stop().then(nats.stop));
  const run = await stack.run(goalOf(callStep("erase", "ledger__erase", { key: "k" })));
  return { nats, stack, run: `/runs/${run.run_id}`, runId: run.run_id };
}

test("a bus that is absent, frozen or killed gives 503, and the gateway goes on when it is back", async () => {
  const { nats, stack, run } = await startAll();
  await nats.kill();
  const gateway = await startGateway(stack, {}, { until: "listening" });
  const reads = [
    "/runs",
    run,
    `${run}/events`,
    `${run}/journal`,
    "/requests",
    "/workers",
    "/stats",
    "/dead-letters",
  ];
  const statuses = async () => {
    const replies = [
      ...reads.map((path) => gateway.get(path)),
      gateway.post("/runs", { goal: "x" }),
      gateway.post(`${run}/requests/q9/answer`, { choice: "deny" }),
    ];
    return new Set((await Promise.all(replies)).map(({ status }) => status));
  };
  const recovers = () => expect.poll(async () => (await gateway.get(run)).body.status).toBe("waiting");
  expect(await statuses()).toEqual(new Set([503]));
  await nats.start();
  await recovers();

  process.kill(nats.running.pid, "SIGSTOP");
  expect(await statuses().finally(() => process.kill(nats.running.pid, "SIGCONT"))).toEqual(new Set([503]));
  await recovers();

  const stream = text(await gateway.open(`${run}/events`));
  await nats.kill();
  expect(await statuses()).toEqual(new Set([503]));
  expect(await stream).toContain("retry:");
  await nats.start();
  await recovers();
});

test("with no orchestrator, a goal and an answer are said to be queued, and are applied later", async () => {
  const { stack, run } = await startAll();
  await stack.latest("orchestrator").stop();
  const gateway = await startGateway(stack);
  const [goal, answer] = await Promise.all([
    gateway.post("/runs", { run_id: "early", goal: "Do it" }),
    gateway.post(`${run}/requests/q1/answer`, { choice: "approve" }),
  ]);
  expect(goal).toMatchObject({ status: 202, body: { stalls: [expect.stringContaining("No orchestrator")] } });
  expect(answer).toMatchObject({ status: 202, body: { outcome: "queued" } });
  expect((await gateway.post("/runs", { run_id: "early", goal: "Do another" })).status).toBe(409);
  await stack.serve("orchestrator");
  for (const path of [run, "/runs/early"])
    await expect.poll(async () => (await gateway.get(path)).body.status).toBe("succeeded");
  expect((await gateway.get(run)).body.answers).toMatchObject([{ principal: "local" }]);
});

test("the log is read no faster than a stream's reader takes it", async () => {
  const { stack, run, runId } = await startAll();
  const bus = await connectBus(stack.env, { name: "test" });
  onTestFinished(() => bus.close());
  const refusal = { type: "command_refused", command_id: "c", principal: "p", reason: "x".repeat(200_000) };
  for (let n = 0; n < 300; n++)
    await sendJson(
      bus,
      subjects.events(runId),
      { at: new Date().toISOString(), events: [refusal] },
      { owner: runId },
    );
  await stack.client.cancel(runId);
  await stack.stopServices();
  const gateway = await startGateway(stack);
  let reads = 0;
  stack.plain.subscribe("$JS.API.STREAM.MSG.GET.tercet_events", { callback: () => reads++ });
  await stack.plain.flush();

  const stalled = await gateway.open(`${run}/events`);
  const frames = framesIn((await gateway.get(`${run}/events`)).body);
  expect(frames.length).toBeGreaterThan(300);
  // In the time that another took to read it all, this one cost only what the sockets hold.
  expect(reads - frames.length).toBeLessThan(100);
  expect(framesIn(await text(stalled)).map(({ id }) => id)).toEqual(frames.map(({ id }) => id));
});
