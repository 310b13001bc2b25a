import { BusError, readMessages, sendJson, subjects } from "@tercet/bus";
import { Blueprint } from "@tercet/contracts";
import * as executor from "@tercet/executor";
import * as orchestrator from "@tercet/orchestrator";
import { quietContext } from "@tercet/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { DEFAULT_PRICES } from "../packages/config/src/prices.ts";
import { MemoryBus } from "./support/memory-bus.ts";
import { callStep, goalOf } from "./support/script.ts";

// An empty journal takes anyone's first append, so it cannot stop a worker whose claim is only staged.

const never = new AbortController().signal;
const PAY = {
  name: "shop__pay",
  effect: "write",
  approval: "never",
  identity: [],
  description: "",
  input_schema: {},
};

/** A run whose executor has lost the bus just before its first append, which is the call. */
async function startCutOffWorker() {
  const memory = new MemoryBus();
  const bus = memory.connect();
  const context = quietContext(bus, never);
  const config = {
    blueprints: new Map([["default", Blueprint.parse({})]]),
    prices: DEFAULT_PRICES,
    webhooks: new Map(),
    access: new Map(),
  };
  const handlers = orchestrator.createHandlers(context, config, {
    runs: new orchestrator.Runs(context, config),
  });
  async function handleNext(queue, handler = handlers[queue]) {
    const [message] = await readMessages(bus, queue);
    await bus.remove(queue, message.sequence);
    return handler.handle({ ...message, deliveries: 1, mayHaveLostLease: () => false });
  }
  await bus.publish(
    "goals",
    Buffer.from(JSON.stringify({ ...goalOf(callStep("a", PAY.name, {})), run_id: "r" })),
  );
  await handleNext("goals");

  const line = { isCut: true, tries: 0 };
  const publish = (...args) =>
    line.isCut && ++line.tries ? Promise.reject(new BusError("down")) : bus.publish(...args);
  const call = vi.fn(async () => ({ ok: true, text: "paid" }));
  const toolbox = {
    catalogue: { tools: [PAY], problems: [], warnings: [] },
    waitForTool: async () => PAY,
    call,
  };
  const [worker] = Object.values(
    executor.createHandlers(quietContext({ ...bus, publish }, never), { toolbox }),
  );
  const working = handleNext(subjects.executeTasks("*"), worker).catch(String);
  await expect.poll(() => line.tries).toBeGreaterThan(0);
  return {
    memory,
    async erase() {
      await sendJson(bus, "commands.erase.ops", { command_id: "e", run_id: "r" }, { owner: "r" });
      await handleNext(subjects.command("*", "*"));
    },
    async reconnectAndCountWrites() {
      line.isCut = false;
      await working;
      return call.mock.calls.length;
    },
  };
}

test("a worker that was cut off for a moment makes its write", async () => {
  expect(await (await startCutOffWorker()).reconnectAndCountWrites()).toBe(1);
});

test("a worker whose run was erased meanwhile makes no write", async () => {
  const worker = await startCutOffWorker();
  await worker.erase();
  expect(await worker.reconnectAndCountWrites()).toBe(0);
});

test("nor does one that comes back when even the marker of the erasure has gone", async () => {
  const worker = await startCutOffWorker();
  await worker.erase();
  worker.memory.drop("stop", () => true);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 7_200_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  expect(await worker.reconnectAndCountWrites()).toBe(0);
});
