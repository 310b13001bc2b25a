import { Json } from "@tercet/base";
import { connectBus, consumeQueue, openMessage } from "@tercet/bus";
import { afterAll, onTestFinished } from "vitest";
import { MemoryBus } from "./memory-bus.ts";
import { startNats } from "./nats.ts";

export const LEASE_MS = 900;
export const owner = "r";
export const never = new AbortController().signal;
export const soon = () => Date.now() + 1_000;
export const LARGE = "x".repeat(1_500_000);

/** The simulation is worth only as much as its bus is like the real one, so both pass the same tests. */
export async function startBuses() {
  const nats = await startNats();
  afterAll(() => nats.stop());
  let namespaces = 0;
  const closedAfterTest = (bus) => {
    onTestFinished(() => bus.close());
    return bus;
  };
  const freshNatsBus = () =>
    connectBus(
      { NATS_URL: nats.url, TERCET_NAMESPACE: `ns${namespaces++}`, TERCET_LEASE_MS: String(LEASE_MS) },
      { name: "test" },
    ).then(closedAfterTest);
  const freshMemoryBus = async () => closedAfterTest(new MemoryBus({ leaseMs: LEASE_MS }).connect());
  const buses = [
    ["NATS", freshNatsBus],
    ["the in-memory bus", freshMemoryBus],
  ];
  return { nats, freshNatsBus, buses };
}

export const valuesOf = (bus, messages) =>
  Promise.all(messages.map((message) => openMessage(bus, message, Json)));

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export function startWorker(bus, handle) {
  const stopping = new AbortController();
  const { signal } = stopping;
  const working = consumeQueue(bus, {
    service: "planner",
    queue: "tasks.plan",
    slots: 1,
    signal,
    handle,
    warn() {},
    onHealth() {},
  });
  const stop = () => {
    stopping.abort();
    return working;
  };
  onTestFinished(stop);
  return stop;
}
