import {
  ConflictError,
  connectBus,
  Journal,
  open,
  ReplacedError,
  readJournal,
  send,
  work,
} from "@tercet/bus";
import { DeadLetter, Json } from "@tercet/contracts";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startNats, startNatsProcess } from "./support/nats.ts";

const nats = await startNats();
afterAll(() => nats.stop());

let namespaces = 0;
async function freshBus(options = {}) {
  const bus = await connectBus(
    { NATS_URL: nats.url, TERCET_NAMESPACE: `ns${namespaces++}` },
    { name: "test", ...options },
  );
  onTestFinished(() => bus.close());
  return bus;
}

function startWorker(bus, handle, { slots = 1 } = {}) {
  const stopping = new AbortController();
  const working = work(bus, {
    service: "planner",
    queue: "tasks.plan",
    slots,
    signal: stopping.signal,
    handle,
    warn() {},
  });
  onTestFinished(() => {
    stopping.abort();
    return working;
  });
}

const owner = "test";

test("of many writers who expect the same sequence, one wins", async () => {
  const bus = await freshBus();
  const racers = Array.from({ length: 20 }, (_, n) =>
    send(bus, "events.r", n, { owner, expectedSequence: 0 }),
  );
  const lost = (await Promise.allSettled(racers)).filter(({ reason }) => reason instanceof ConflictError);
  expect(lost).toHaveLength(19);
  expect(await bus.read("events.r")).toHaveLength(1);
});

test("a value beyond the payload limit travels by reference, and a swapped one is noticed", async () => {
  const bus = await freshBus();
  const value = "x".repeat(3_000_000);
  await send(bus, "events.r", value, { owner });
  const [message] = await bus.read("events.r");
  expect(message.body.length).toBeLessThan(200);
  expect(await open(bus, message, Json)).toBe(value);

  await bus.putBlob("test/0000", Buffer.from('"swapped"'));
  const forged = { ...message, headers: { ...message.headers, "tercet-blob": "test/0000" } };
  await expect(open(bus, forged, Json)).rejects.toThrow("does not match its hash");
});

test("a slow handler keeps its lease, and a worker takes no more than its slots", async () => {
  const bus = await freshBus({ leaseMs: 600 });
  for (const n of [0, 1, 2]) await send(bus, "tasks.plan", n, { owner });
  const deliveries = [];
  startWorker(bus, async (message) => {
    const began = Date.now();
    await expect.poll(() => Date.now() - began).toBeGreaterThan(900);
    deliveries.push([await open(bus, message, Json), message.deliveries]);
  });
  await expect.poll(() => bus.read("tasks.plan")).toEqual([]);
  expect(deliveries).toEqual([
    [0, 1],
    [1, 1],
    [2, 1],
  ]);
});

test("an unreadable message becomes a dead letter, and one that fails is tried again", async () => {
  const bus = await freshBus();
  await bus.publish("tasks.plan", Buffer.from([0xff, 0x00]));
  await send(bus, "tasks.plan", "flaky", { owner });
  const handled = [];
  startWorker(bus, async (message) => {
    if (handled.push(await open(bus, message, Json)) === 1) throw new Error("once");
  });
  await expect.poll(() => bus.read("tasks.plan")).toEqual([]);
  expect(handled).toEqual(["flaky", "flaky"]);
  const [letter] = await bus.read("dead.planner");
  expect(await open(bus, letter, DeadLetter)).toMatchObject({ body: "/wA=", encoding: "base64" });
});

test("a journal has one writer: a later claim stops the earlier, and junk stops no one", async () => {
  const bus = await freshBus();
  const address = { run_id: "r", role: "executor", attempt_id: "a:r1:a1" };
  const claim = (task_sequence) => ({
    type: "claim",
    task_id: "t",
    task_sequence,
    worker: "w",
    at: new Date().toISOString(),
  });
  const note = { type: "correction", text: "note" };
  const [first, second] = [new Journal(bus, address), new Journal(bus, address)];

  await first.claim(claim(5));
  await bus.publish("journal.r.executor.a:r1:a1", Buffer.from("junk"));
  await first.append(note);
  expect(await new Journal(bus, address).claim(claim(4))).toBe("superseded");
  expect(await second.claim(claim(5))).toBe("claimed");
  await expect(first.append(note)).rejects.toThrow(ReplacedError);
  expect((await readJournal(bus, address)).map(({ type }) => type)).toEqual(["claim", "correction", "claim"]);
});

test("credentials may be in the URL or in variables, and an error never repeats them", async () => {
  const guarded = await startNatsProcess({ args: ["--user", "ops", "--pass", "s3cr@t"] });
  onTestFinished(() => guarded.stop());
  const connects = async (env) => (await connectBus(env, { name: "test" })).close();
  await connects({ NATS_URL: guarded.url.replace("//", "//ops:s3cr%40t@") });
  await connects({ NATS_URL: guarded.url, NATS_USER: "ops", NATS_PASSWORD: "s3cr@t" });
  const error = await connects({ NATS_URL: guarded.url.replace("//", "//ops:wrong-secret@") }).catch(String);
  expect(error).toContain("Authorization Violation");
  expect(error).not.toContain("wrong-secret");
});
