import { execFileSync } from "node:child_process";
import { connectBus, Journal, readJournal, readMessages } from "@tercet/bus";
import { expect, onTestFinished, test } from "vitest";
import { restartableNats } from "./support/nats.ts";
import { done, draftStep, goalOf, modelStep, planOf } from "./support/script.ts";
import { startStack } from "./support/stack.ts";
import { gate } from "./support/steering.ts";

async function startOwnStack(options) {
  const stack = await startStack({
    config: { blueprints: { default: { final_review: false } } },
    ...options,
  });
  onTestFinished(() => stack.stop());
  const manager = await stack.plain.jetstreamManager();
  /** Each stream's messages so far, and the bytes that it holds now. */
  async function readStored() {
    // A worker keeps its task until the report has been handled or queued.
    const countInHand = async () => {
      const { planner, executor, critic } = (await stack.client.status()).roles;
      return planner.in_hand + executor.in_hand + critic.in_hand;
    };
    await expect.poll(countInHand).toBe(0);
    const states = {};
    for await (const { config, state } of manager.streams.list())
      states[config.name] = { writes: state.last_seq, bytes: state.bytes };
    return states;
  }
  return { ...stack, readStored };
}

test("under keys, a second run stores no report, and no head of a prompt", async () => {
  const stack = await startOwnStack();
  const steps = [0, 1, 2, 3].map((n) => draftStep(`s${n}`, { depends_on: n > 0 ? [`s${n - 1}`] : [] }));
  stack.script({ planner: () => planOf(...steps) });
  async function runAndCount(goal) {
    expect((await stack.run({ goal })).status).toBe("succeeded");
    return stack.readStored();
  }
  const [first, second] = [await runAndCount("Do one thing"), await runAndCount("Do another")];
  const added = (stream, figure) => second[stream][figure] - first[stream][figure];

  expect(added("tercet_events", "writes")).toBe(10);
  expect([added("tercet_reports", "writes"), added("OBJ_tercet_blobs", "writes")]).toEqual([0, 0]);
  // A slow call is journaled while it is open, so a busy machine may add a page or two.
  expect(added("tercet_journal", "writes")).toBeLessThan(18);
  expect(added("tercet_journal", "bytes")).toBeLessThan(30_000);
  const [planning] = await stack.client.stages((await stack.client.list())[0].run_id);
  expect(planning.journal.find(({ type }) => type === "prompt").system).toMatch(/^You are the planner/);
});

test.for(["SIGKILL", "SIGSTOP", "SIGTERM"])(
  "a run whose orchestrator gets %s goes on with another, which is then handed its reports",
  async (signal) => {
    // No lease runs out, so nothing but the report's being queued can carry the run on.
    const stack = await startOwnStack({ env: { TERCET_LEASE_MS: "600000" } });
    const issuer = stack.latest("orchestrator");
    const turn = gate();
    stack.script({ executor: () => turn.pass().then(() => done("Done")) });
    const runId = await stack.client.submit(goalOf(modelStep("a"), modelStep("b")));
    await turn.reached;
    await stack.serve("orchestrator");
    if (signal === "SIGSTOP") {
      issuer.child.kill(signal);
      onTestFinished(() => issuer.stop("SIGKILL"));
    } else await issuer.stop(signal);
    turn.open();

    expect((await stack.client.wait(runId)).status).toBe("succeeded");
    expect((await stack.readStored()).tercet_reports.writes).toBe(1);
    expect(stack.requestsTo("executor")).toHaveLength(2);
  },
);

test("journals are compressed on disk, and can be read and removed after a restart", async () => {
  const nats = await (await restartableNats()).start();
  onTestFinished(nats.stop);
  const connect = () => connectBus({ NATS_URL: nats.url }, { name: "test" });
  const address = { run_id: "r", role: "executor", attempt_id: "a" };
  const entry = { type: "correction", text: "Order 17 has one item. ".repeat(8_000) };
  const writer = await connect();
  const journal = new Journal(writer, address, { giveUpSignal: AbortSignal.abort() });
  for (let page = 0; page < 200; page++) await journal.append(entry);
  const megabytesOnDisk = () => Number.parseInt(String(execFileSync("du", ["-sm", nats.storeDir])), 10);
  // They come to 36 MB, and the last block of 8 MB is not full yet.
  await expect.poll(megabytesOnDisk).toBeLessThan(12);
  await writer.close();
  await nats.kill();
  await nats.start();

  const reader = await connect();
  onTestFinished(() => reader.close());
  expect((await readJournal(reader, address)).filter(({ text }) => text === entry.text)).toHaveLength(200);
  for (const { subject, sequence } of await readMessages(reader, "journal.>"))
    await reader.remove(subject, sequence);
  expect(await readJournal(reader, address)).toEqual([]);
});
