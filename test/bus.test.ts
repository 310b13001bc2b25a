import { Json } from "@tercet/base";
import {
  BusError,
  ConflictError,
  connectBus,
  discardDeadLetter,
  followMessages,
  openMessage,
  readDeadLetters,
  readMessages,
  scanBackwards,
  sendJson,
  storeDeadLetter,
  WaitingForSlotError,
} from "@tercet/bus";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Requests } from "../packages/bus/src/nats/requests.ts";
import { resendDeadLetter } from "../packages/client/src/operations/dead-letters.ts";
import { RetentionSweeper } from "../services/orchestrator/src/retention/retention-sweeper.ts";
import { startBroker } from "./support/broker.ts";
import {
  collect,
  LARGE,
  LEASE_MS,
  never,
  owner,
  soon,
  startBuses,
  startWorker,
  valuesOf,
} from "./support/buses.ts";
import { connectPlainly, migrateAll } from "./support/keys.ts";
import { startNatsProcess } from "./support/nats.ts";

const { nats, freshNatsBus, buses } = await startBuses();

describe.each(buses)("%s", (_name, freshBus) => {
  test("the queue of goals holds every submitter's, and a broadcast is heard only while one listens", async () => {
    const bus = await freshBus();
    for (const subject of ["goals.app", "goals"]) await bus.publish(subject, Buffer.from("Go"));
    expect((await readMessages(bus, "goals")).map(({ subject }) => subject)).toEqual(["goals.app", "goals"]);

    const heard = [];
    await bus.broadcast("replies.app.early", Buffer.from("a"), {});
    await bus.listen("replies.app.*", ({ subject, headers }) => heard.push([subject, headers.kind]));
    await bus.broadcast("replies.app.late", Buffer.from("b"), { Kind: "test" });
    await expect.poll(() => heard).toEqual([["replies.app.late", "test"]]);
  });

  test("of many writers who expect the same sequence, one wins", async () => {
    const bus = await freshBus();
    const racers = Array.from({ length: 20 }, (_, n) =>
      sendJson(bus, "events.r", n, { owner, expectedSequence: 0 }),
    );
    const lost = (await Promise.allSettled(racers)).filter(({ reason }) => reason instanceof ConflictError);
    expect(lost).toHaveLength(19);
    expect(await readMessages(bus, "events.r")).toHaveLength(1);
  });

  test("subjects are read in order, alone, by wildcard, backwards, and as they grow", async () => {
    const bus = await freshBus();
    for (const [n, run] of ["a", "b", "a"].entries()) await sendJson(bus, `events.${run}`, n, { owner });
    expect(await valuesOf(bus, await readMessages(bus, "events.a"))).toEqual([0, 2]);
    expect(await valuesOf(bus, await readMessages(bus, "events.*", 1))).toEqual([1, 2]);
    expect(await valuesOf(bus, await collect(scanBackwards(bus, "events.*")))).toEqual([2, 1, 0]);

    const followed = [];
    for await (const message of followMessages(bus, "events.a", 1, never)) {
      if (followed.push(await openMessage(bus, message, Json)) === 2) break;
      await sendJson(bus, "events.a", 3, { owner });
    }
    expect(followed).toEqual([2, 3]);
  });

  test("following misses nothing that it was not told of, and is not held up by news of a refused message", async () => {
    const bus = await freshBus();
    const hints = [];
    bus.onPublish = (_subject, hint) => hints.push(hint) && (() => {});
    const followed = followMessages(bus, "events.a", 0, never)[Symbol.asyncIterator]();
    for (const n of [0, 1]) {
      const next = followed.next();
      if (n === 1) hints[0]();
      await sendJson(bus, "events.a", n, { owner });
      expect(await openMessage(bus, (await next).value, Json)).toBe(n);
    }
    await followed.return();
    expect(await new RetentionSweeper(bus).sweep(soon(), never)).toBe(0);
  });

  test("a follower that missed some hints catches up, though others keep coming", async () => {
    const bus = await freshBus();
    const hints = [];
    bus.onPublish = (_subject, hint) => hints.push(hint) && (() => {});
    const [followed, stop] = [[], new AbortController()];
    const following = (async () => {
      for await (const message of followMessages(bus, "events.a", 0, stop.signal)) followed.push(message);
    })();
    const sendHeard = () => sendJson(bus, "events.a", 0, { owner }).finally(hints[0]);
    await sendHeard();
    await expect.poll(() => followed).toHaveLength(1);
    await Promise.all(Array.from({ length: 20 }, () => sendJson(bus, "events.a", 0, { owner })));
    await expect.poll(async () => (await sendHeard()) - followed.length, { interval: 10 }).toBeLessThan(3);
    stop.abort();
    await following;
  });

  test("a second copy with the same id is dropped", async () => {
    const bus = await freshBus();
    for (const n of [1, 2]) await sendJson(bus, "tasks.plan", n, { owner, id: "same" });
    expect(await valuesOf(bus, await readMessages(bus, "tasks.plan"))).toEqual([1]);
  });

  test("a value beyond the payload limit travels by reference, and a swapped one is noticed", async () => {
    const bus = await freshBus();
    await sendJson(bus, "events.r", LARGE, { owner });
    const [message] = await readMessages(bus, "events.r");
    expect(message.body.length).toBeLessThan(200);
    expect(await openMessage(bus, message, Json)).toBe(LARGE);

    await bus.blobs.put("r/0000", Buffer.from('"swapped"'));
    const forged = { ...message, headers: { ...message.headers, "tercet-blob": "r/0000" } };
    await expect(openMessage(bus, forged, Json)).rejects.toThrow("does not match its hash");
  });

  test("a slow handler keeps its lease, and a worker takes no more than its slots", async () => {
    const bus = await freshBus();
    for (const n of [0, 1]) await sendJson(bus, "tasks.plan", n, { owner });
    const deliveries = [];
    const handle = async (message) => {
      const began = Date.now();
      deliveries.push([await openMessage(bus, message, Json), message.deliveries]);
      await expect.poll(() => Date.now() - began).toBeGreaterThan(2 * LEASE_MS);
    };
    // The third is idle, and would be given any message whose lease ran out.
    for (let workers = 0; workers < 3; workers++) startWorker(bus, handle);
    await expect.poll(() => readMessages(bus, "tasks.plan")).toEqual([]);
    expect(deliveries.sort()).toEqual([
      [0, 1],
      [1, 1],
    ]);
  });

  test("a lease that is not renewed runs out, and its old holder's acknowledgement still counts", async () => {
    const bus = await freshBus();
    await sendJson(bus, "tasks.plan", 0, { owner });
    const [first] = await collect(bus.pull("tasks.plan", 1, never));
    await expect.poll(() => collect(bus.pull("tasks.plan", 1, never))).toMatchObject([{ deliveries: 2 }]);
    first.acknowledge();
    await expect.poll(() => readMessages(bus, "tasks.plan")).toEqual([]);
  });

  test("what is unreadable or always fails becomes a dead letter, and an outage or a newer format never does", async () => {
    const bus = await freshBus();
    await bus.publish("tasks.plan", Buffer.from([0xff, 0x00]));
    await bus.publish("tasks.plan", Buffer.from("{}"), { headers: { "Tercet-Format": "99" } });
    for (const value of ["outage", "bug"]) await sendJson(bus, "tasks.plan", value, { owner });
    startWorker(bus, async (message) => {
      throw (await openMessage(bus, message, Json)) === "bug"
        ? new Error("a bug")
        : new BusError("an outage");
    });
    await expect
      .poll(async () => (await readMessages(bus, "tasks.plan")).map(({ sequence }) => sequence))
      .toEqual([2, 3]);
    const letters = await collect(readDeadLetters(bus));
    expect(letters).toMatchObject([
      { body: "/wA=", encoding: "base64" },
      { body: '"bug"', reason: "a bug" },
    ]);
    await discardDeadLetter(bus, letters[0].id);
    expect(await collect(readDeadLetters(bus))).toEqual([letters[1]]);
  });

  test("a message that has often waited is still tried again after its first failure", async () => {
    const bus = await freshBus();
    await sendJson(bus, "tasks.plan", "task", { owner });
    const errors = [...Array(6).fill(new WaitingForSlotError(0)), new Error("a passing fault")];
    startWorker(bus, async () => {
      if (errors.length > 0) throw errors.shift();
    });
    await expect.poll(() => readMessages(bus, "tasks.plan"), { timeout: 20_000 }).toEqual([]);
    expect(await collect(readDeadLetters(bus))).toEqual([]);
  });
});

test("each request gets its own reply, and fails if nobody listens or the connection closes", async () => {
  const connection = await connectPlainly({ NATS_URL: nats.url });
  const requests = new Requests(connection);
  const held = [];
  connection.subscribe("echo", { callback: (_error, message) => held.push(message) });
  const replies = ["a", "b", "c"].map((text) =>
    requests.send("echo", text).then((reply) => reply.string(), String),
  );
  await expect.poll(() => held).toHaveLength(3);
  for (const message of [held[1], held[0]]) message.respond(message.data);
  await expect(requests.send("nobody", "")).rejects.toMatchObject({ code: "503" });
  await connection.close();
  expect(await Promise.all(replies)).toEqual(["a", "b", expect.stringContaining("CONNECTION_CLOSED")]);
});

test("a dead letter beyond the payload limit can be sent again", async () => {
  const bus = await freshNatsBus();
  await sendJson(bus, "reports.critic", LARGE, { owner });
  await storeDeadLetter(bus, await bus.readNext("reports.critic", 0), {
    service: "orchestrator",
    reason: "It was too much",
  });
  await resendDeadLetter({ bus, principal: "tester" }, 1);
  expect((await openMessage(bus, await bus.readNext("reports.critic", 1), Json)) === LARGE).toBe(true);
});

describe("on a cluster", () => {
  let broker = null;
  beforeAll(async () => {
    broker = await startBroker({ cluster: true });
  });
  afterAll(() => broker?.stop());

  test("more replicas than there are servers are refused, with the setting's name", async () => {
    const env = { ...broker.env, TERCET_NAMESPACE: "five", TERCET_REPLICAS: "5" };
    await expect(migrateAll(env)).rejects.toThrow("fewer usable servers than TERCET_REPLICAS asks for");
  });

  test("a task that a full stream refused is stored when it is sent again", async () => {
    const { env, streams } = broker;
    const bus = await connectBus(env, { name: "test" });
    onTestFinished(() => bus.close());
    const { config } = await streams.info("tercet_tasks_plan");
    expect(config.num_replicas).toBe(3);
    await streams.update("tercet_tasks_plan", { ...config, max_msgs: 1 });
    await sendJson(bus, "tasks.plan", "first", { owner });

    const sendSecond = () => sendJson(bus, "tasks.plan", "second", { owner, id: "second" });
    await expect(sendSecond()).rejects.toThrow("The bus is full");
    await streams.purge("tercet_tasks_plan");
    await sendSecond();
    expect(await readMessages(bus, "tasks.plan")).toHaveLength(1);
  });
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

test("the chunks of a blob whose writer died are removed once they are old, or at once with their run", async () => {
  const bus = await freshNatsBus();
  const plain = await connectPlainly({ NATS_URL: nats.url });
  onTestFinished(() => plain.close());
  const { streams } = await plain.jetstreamManager();
  const stream = `OBJ_${bus.namespace}_blobs`;
  const countStored = async () => (await streams.info(stream)).state.messages;
  for (const name of ["erased/a", "other/b", "erased/whole"]) {
    await bus.blobs.put(name, Buffer.from(LARGE));
    // A blob's description is stored last.
    if (name !== "erased/whole")
      await streams.deleteMessage(stream, (await streams.info(stream)).state.last_seq);
  }

  await bus.blobs.removeUnfinished({ nowMs: Date.now() });
  expect(await countStored()).toBe(10);
  await bus.blobs.removeUnfinished({ nowMs: Date.now(), owners: new Set(["erased"]) });
  expect(await countStored()).toBe(7);
  await bus.blobs.removeUnfinished({ nowMs: Date.now() + 60_000 });
  expect([await countStored(), (await bus.blobs.get("erased/whole")).length]).toEqual([4, LARGE.length]);
});
