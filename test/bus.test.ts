import { Json } from "@tercet/base";
import {
  acceptHandovers,
  announcePresence,
  BusError,
  ConflictError,
  connectBus,
  consumeQueue,
  deliverReport,
  discardDeadLetter,
  findUnusedPromptHeads,
  followLog,
  followMessages,
  Journal,
  loadRun,
  NO_RUN,
  openMessage,
  Peers,
  probeRunExists,
  readDeadLetters,
  readJournal,
  readLog,
  readMessages,
  StopWatcher,
  scanBackwards,
  sendJson,
  storeDeadLetter,
  TaskTakenOverError,
  taskIdOfMessage,
  WaitingForSlotError,
} from "@tercet/bus";
import { Blueprint } from "@tercet/contracts";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Requests } from "../packages/bus/src/nats/requests.ts";
import { resendDeadLetter } from "../packages/client/src/operations/dead-letters.ts";
import { appendClaim, readClaims } from "../services/executor/src/writes/claim-store.ts";
import { readDueMarkers, storeDueMarker } from "../services/orchestrator/src/due-times/due-markers.ts";
import { MARKER_KINDS, removeLateMarkers } from "../services/orchestrator/src/markers/open-markers.ts";
import { OtherConfigs } from "../services/orchestrator/src/messages/other-configs.ts";
import { RetentionSweeper } from "../services/orchestrator/src/retention/retention-sweeper.ts";
import { upkeepJobs } from "../services/orchestrator/src/retention/upkeep.ts";
import { appendToLog } from "../services/orchestrator/src/runs/run-log.ts";
import { startBroker } from "./support/broker.ts";
import { connectPlainly, migrateAll } from "./support/keys.ts";
import { MemoryBus } from "./support/memory-bus.ts";
import { startNats, startNatsProcess } from "./support/nats.ts";

const nats = await startNats();
afterAll(() => nats.stop());

const LEASE_MS = 900;
let namespaces = 0;

const BUSES = {
  NATS: () =>
    connectBus(
      { NATS_URL: nats.url, TERCET_NAMESPACE: `ns${namespaces++}`, TERCET_LEASE_MS: String(LEASE_MS) },
      { name: "test" },
    ),
  "the in-memory bus": () => new MemoryBus({ leaseMs: LEASE_MS }).connect(),
};

const owner = "r";
const never = new AbortController().signal;
const LARGE = "x".repeat(1_500_000);

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

function startWorker(bus, handle) {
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

// The simulation is worth only as much as its bus is like the real one, so both pass the same tests.
describe.each(Object.keys(BUSES))("%s", (name) => {
  async function freshBus() {
    const bus = await BUSES[name]();
    onTestFinished(() => bus.close());
    return bus;
  }
  const valuesOf = (bus, messages) => Promise.all(messages.map((message) => openMessage(bus, message, Json)));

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

  test.each([1, 2, 3, 4])("an entry that is added before removal %i goes with the next sweep", async (n) => {
    const bus = await freshBus();
    const known = (await storeEndedRun(bus, "r")).at(-1);
    const sweeper = new RetentionSweeper(
      interrupted(bus, "remove", n, () => appendToLog(bus, "r", known, REFUSAL)),
    );
    expect(await sweeper.sweep(soon(), never)).toBeGreaterThan(0);
    expect(await loadRun(bus, "r")).toEqual(NO_RUN);
    await sweeper.sweep(soon(), never);
    expect(await readMessages(bus, "events.*")).toEqual([]);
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

  describe("a journal", () => {
    const address = { run_id: "r", role: "executor", attempt_id: "a:r1:a1" };
    const at = new Date().toISOString();
    const claim = (task_sequence, delivery) => ({
      type: "claim",
      task_id: "t",
      task_sequence,
      delivery,
      worker: "w",
      at,
    });
    const note = { type: "correction", text: "note" };
    const journalOn = (bus) => new Journal(bus, address, { giveUpSignal: never });
    const typesIn = async (bus) => (await readJournal(bus, address)).map(({ type }) => type);

    test("has one writer: a later claim stops the earlier, and junk stops no one", async () => {
      const bus = await freshBus();
      const first = journalOn(bus);
      await first.claim(claim(5, 1));
      await bus.publish("journal.r.executor.a:r1:a1", Buffer.from("junk"));
      await first.append(note);
      expect(await journalOn(bus).claim(claim(4, 9))).toBe("superseded");
      expect(await journalOn(bus).claim(claim(5, 3))).toBe("claimed");
      await expect(first.append(note)).rejects.toThrow(TaskTakenOverError);
      expect(await typesIn(bus)).toEqual(["claim", "correction", "claim"]);
    });

    test("stores a staged entry with the next append, and not at all from a writer that was replaced", async () => {
      const bus = await freshBus();
      const journal = journalOn(bus);
      await journal.claim(claim(1, 1));
      journal.stage(note);
      expect([journal.entries.at(-1), await typesIn(bus)]).toEqual([note, []]);
      await journal.append({ type: "handed_back" });
      expect(await typesIn(bus)).toEqual(["claim", "correction", "handed_back"]);
      expect(journal.entries).toEqual(await readJournal(bus, address));

      journal.stage(note);
      await journalOn(bus).claim(claim(1, 2));
      await expect(journal.append(note)).rejects.toThrow(TaskTakenOverError);
      await expect(journal.append(note)).rejects.toThrow(TaskTakenOverError);
      expect(await typesIn(bus)).toEqual(["claim", "correction", "handed_back", "claim"]);
    });

    test("has one writer, though two first deliveries have only staged their claims", async () => {
      const bus = await freshBus();
      const [first, second] = [journalOn(bus), journalOn(bus)];
      await first.claim(claim(1, 1));
      await second.claim(claim(2, 1));
      await first.append(note);
      second.storeStagedClaim();
      await expect(second.append(note)).rejects.toThrow(TaskTakenOverError);
      expect(await readJournal(bus, address)).toEqual([claim(1, 1), note]);
    });

    test("stores a staged claim by itself while the task goes on", async () => {
      const bus = await freshBus();
      const journal = journalOn(bus);
      await journal.claim(claim(1, 1));
      journal.stage(note);
      journal.storeStagedClaim();
      await journal.append({ type: "handed_back" });
      journal.storeStagedClaim();
      await journal.append(note);
      const pages = (await readMessages(bus, "journal.>")).map(({ body }) => JSON.parse(Buffer.from(body)));
      expect(pages.map(({ entries }) => entries.length)).toEqual([1, 2, 1]);
      expect(journal.entries).toEqual(await readJournal(bus, address));
    });

    const promptOf = (text) => ({
      type: "prompt",
      model: { model: "m" },
      system: "You are the executor. ".repeat(500),
      preamble: "<catalogue>".repeat(500),
      text,
      tools: [{ name: "t", description: "Looks.", input_schema: { type: "object" } }],
      answer_schema: { type: "object" },
    });
    const storePrompt = (bus, run_id) =>
      new Journal(bus, { ...address, run_id }, { giveUpSignal: never }).append(promptOf(`Do ${run_id}`));

    test("stores what prompts have in common once, and reads each back whole", async () => {
      const bus = await freshBus();
      for (const runId of ["r", "other"]) await storePrompt(bus, runId);
      const blobs = await bus.blobs.list();
      expect(blobs).toHaveLength(1);
      expect(String(Buffer.from(await bus.blobs.get(blobs[0].name)))).not.toContain("Do r");
      for (const { body } of await readMessages(bus, "journal.>")) expect(body.length).toBeLessThan(500);
      expect(await readJournal(bus, address)).toEqual([promptOf("Do r")]);
    });

    test("lets the heads of a day go, though older and newer journals are kept", async () => {
      const days = [0, 5, 10, 15, 20];
      const pages = days.map((day) => ({ sequence: 1 + 7 * day, stored_at_ms: (day + 0.5) * 86_400_000 }));
      const names = days.map((day) => `@prompts-1970-01-${String(day + 1).padStart(2, "0")}/hash`);
      for (const gone of pages) {
        const bus = {
          clock: Date,
          readStreamState: async () => ({ last_sequence: 200 }),
          readNext: async (_, after) => pages.find((page) => page !== gone && page.sequence > after),
        };
        expect(await findUnusedPromptHeads(bus, [...names, "r/hash"])).toEqual([names[pages.indexOf(gone)]]);
      }
    });

    test("keeps the head of a prompt for as long as any page of its day is kept", async () => {
      const bus = await freshBus();
      await storePrompt(bus, "r");
      const sweepAfterDays = async (days) => {
        const later = vi.spyOn(bus.clock, "now").mockReturnValue(Date.now() + days * 86_400_000);
        await new RetentionSweeper(bus).sweep(soon(), never);
        later.mockRestore();
        return (await bus.blobs.list()).length;
      };
      expect(await sweepAfterDays(400)).toBe(1);
      const [page] = await readMessages(bus, "journal.>");
      await bus.remove(page.subject, page.sequence);
      // A worker may be about to store another page that names it.
      expect(await sweepAfterDays(0.9)).toBe(1);
      expect(await sweepAfterDays(2.1)).toBe(0);
    });

    test("stores an entry once, though the acknowledgement was lost", async () => {
      const bus = await freshBus();
      const publish = bus.publish.bind(bus);
      bus.publish = async (...args) => {
        await publish(...args);
        throw new BusError("timed out");
      };
      const journal = journalOn(bus);
      await journal.claim(claim(1, 1));
      await journal.append(note);
      expect(await typesIn(bus)).toEqual(["claim", "correction"]);
      expect(journal.entries).toEqual([claim(1, 1), note]);
    });
  });

  describe("a report", () => {
    const report = { task_id: "t", run_id: "r", outcome: { type: "paused" } };
    const deliver = (bus, issuer, fields) =>
      deliverReport(
        bus,
        { ...report, ...fields },
        { role: "critic", task: { headers: { "tercet-issuer": issuer } } },
      );
    const countQueued = async (bus) => (await readMessages(bus, "reports.critic")).length;

    async function startIssuer(bus, handle) {
      const stopping = new AbortController();
      const listen = vi.spyOn(bus, "listen");
      const serving = acceptHandovers(bus, { worker: "one", slots: 1, signal: stopping.signal, handle });
      await listen.mock.results[0].value;
      onTestFinished(() => stopping.abort());
      return { stop: () => Promise.resolve(stopping.abort()).then(() => serving) };
    }

    test("is handed to its task's issuer as if from the queue, and is not stored", async () => {
      const bus = await freshBus();
      const handled = [];
      await startIssuer(bus, async (message) => {
        handled.push([message.subject, await openMessage(bus, message, Json)]);
      });
      await deliver(bus, "one");
      expect([handled, await countQueued(bus)]).toEqual([[["reports.critic", report]], 0]);
    });

    test("is queued if the issuer is unknown, has stopped, fails, or the report is large", async () => {
      const bus = await freshBus();
      const handle = vi.fn(() => Promise.reject(new BusError("down")));
      const issuer = await startIssuer(bus, handle);
      for (const name of [undefined, "another", "*", "one"]) await deliver(bus, name);
      await deliver(bus, "one", { large: LARGE });
      await issuer.stop();
      await deliver(bus, "one");
      expect([handle.mock.calls.length, await countQueued(bus)]).toEqual([1, 6]);
    });

    test("is queued at once if the issuer is busy, and in the end if it hangs", async () => {
      const bus = await freshBus();
      const handle = vi.fn(() => new Promise(() => {}));
      await startIssuer(bus, handle);
      const hanging = deliver(bus, "one", { task_id: "first" });
      await expect.poll(() => handle.mock.calls.length).toBe(1);
      await deliver(bus, "one", { task_id: "second" });
      await hanging;
      const queued = await readMessages(bus, "reports.critic");
      expect([handle.mock.calls.length, queued.map(taskIdOfMessage).sort()]).toEqual([
        1,
        ["first", "second"],
      ]);
    });
  });

  test("a worker recalls a run's stops with no read, unless it may have missed one", async () => {
    const bus = await freshBus();
    const stops = new StopWatcher(bus);
    const stop = (runId) => sendJson(bus, `stop.${runId}`, { reason: "Cancelled" }, { owner: runId });
    const recent = new Date(Date.now() + 60_000).toISOString();
    const reads = vi.spyOn(bus, "readNext");
    const readsOf = (runId) => reads.mock.calls.filter(([subject]) => subject === `stop.${runId}`).length;
    await stop("old");
    expect(await stops.recall("old", recent)).toMatchObject({ isStopped: true });

    const listening = new AbortController();
    onTestFinished(() => listening.abort());
    void stops.listen(listening.signal);
    await expect.poll(() => readsOf("*")).toBeGreaterThan(0);
    await stop("new");
    expect([(await stops.recall("quiet", recent)).isStopped, readsOf("quiet")]).toEqual([false, 0]);
    expect(await stops.recall("new", recent)).toMatchObject({ isStopped: true });
    expect(await stops.recall("old", new Date(0).toISOString())).toMatchObject({ isStopped: true });

    const beforeOutage = new Date(Date.now() + 5_000).toISOString();
    vi.spyOn(bus.clock, "now").mockReturnValue(Date.now() + 10_000);
    bus.reconnections++;
    await stops.recall("quiet", beforeOutage);
    expect(readsOf("quiet")).toBe(1);
    vi.spyOn(bus, "status", "get").mockReturnValue("reconnecting");
    await stops.recall("quiet", recent).catch(String);
    expect(readsOf("quiet")).toBe(2);
  });

  const at = new Date().toISOString();
  const entryOf = (event) => ({ at, events: [event] });
  const startOf = (run_id, goal = "g") =>
    entryOf({
      type: "run_started",
      run_id,
      goal: { goal },
      goal_hash: "h",
      goal_sequence: 1,
      blueprint: Blueprint.parse({}),
      prices: {},
      trace: { trace_id: "t", span_id: "s", sampled: true },
    });
  const END = entryOf({ type: "run_ended", status: "succeeded", output: {} });
  const REFUSAL = entryOf({ type: "command_refused", command_id: "c", principal: "p", reason: "no" });
  const soon = () => Date.now() + 1_000;

  /** Five messages: a journal's, and a log with an entry on each side of its ending. */
  async function storeEndedRun(bus, runId) {
    await sendJson(bus, `journal.${runId}.executor.a`, {}, { owner: runId });
    const states = [NO_RUN];
    for (const entry of [startOf(runId), REFUSAL, END, REFUSAL])
      states.push(await appendToLog(bus, runId, states.at(-1), entry));
    return states;
  }

  /** The same bus, except that `interrupt` comes before one call of a method. */
  function interrupted(bus, method, call, interrupt) {
    let calls = 0;
    return new Proxy(bus, {
      get: (_, name) =>
        typeof bus[name] === "function"
          ? async (...args) => {
              if (name === method && calls++ === call) await interrupt();
              return bus[name](...args);
            }
          : bus[name],
    });
  }

  const sweepDyingAfter = (bus, removals) => {
    const dying = interrupted(bus, "remove", removals, () => Promise.reject(new BusError("killed")));
    return expect(new RetentionSweeper(dying).sweep(soon(), never)).rejects.toThrow("killed");
  };

  test.each([2, 3, 4])(
    "a run is gone once a sweep has removed %i messages, and the next one finishes",
    async (n) => {
      const bus = await freshBus();
      const states = await storeEndedRun(bus, "r");
      await sweepDyingAfter(bus, n);
      for (const known of states.slice(0, 2)) expect(await loadRun(bus, "r", known)).toEqual(NO_RUN);
      expect(await readLog(bus, "r")).toEqual([]);
      expect(await probeRunExists(bus, "r")).toBe(false);
      expect(await new RetentionSweeper(bus).sweep(soon(), never)).toBe(1);
      expect([...(await readMessages(bus, "events.*")), ...(await readMessages(bus, "journal.>"))]).toEqual(
        [],
      );
    },
  );

  test.each([2, 3, 4])("a run's id can be used again once a sweep has removed %i messages", async (n) => {
    const bus = await freshBus();
    await storeEndedRun(bus, "r");
    await sweepDyingAfter(bus, n);
    const followed = followLog(bus, "r", AbortSignal.timeout(10_000));
    const first = followed.next();
    const start = () => appendToLog(bus, "r", NO_RUN, startOf("r", "again"));
    await expect(start()).rejects.toThrow(ConflictError);
    await start();
    expect(await readLog(bus, "r")).toMatchObject([{ events: [{ goal: { goal: "again" } }] }]);
    expect((await first).value).toEqual(await readLog(bus, "r"));
    await followed.return();
  });

  test("a claim goes once its run has gone and its window is over, and never before an older one", async () => {
    const bus = await freshBus();
    await storeEndedRun(bus, "ended");
    await appendToLog(bus, "open", NO_RUN, startOf("open"));
    const [past, future] = ["2020-01-01T00:00:00.000Z", "2999-01-01T00:00:00.000Z"];
    const claims = [
      ["a", "ended"],
      ["b", "ended", past],
      ["c", "ended", future],
      ["d", "open"],
      ["d", "ended"],
    ];
    for (const [hash, run_id, expires_at] of claims) {
      const claim = {
        run_id,
        expires_at,
        attempt_id: "a",
        call_id: "c",
        idempotency_key: "k",
        scope_hash: "",
      };
      const last = { hash, ...(await readClaims(bus, hash)) };
      expect([await appendClaim(bus, claim, last), await appendClaim(bus, claim, last)]).toEqual([
        true,
        false,
      ]);
    }
    await new RetentionSweeper(bus).sweep(soon(), never);
    expect((await readMessages(bus, "claims.*")).map(({ subject }) => subject)).toEqual([
      "claims.c",
      "claims.d",
      "claims.d",
    ]);
  });

  test("a second start does not disturb a run that has ended", async () => {
    const bus = await freshBus();
    await storeEndedRun(bus, "r");
    await expect(appendToLog(bus, "r", NO_RUN, startOf("r"))).rejects.toThrow(ConflictError);
    expect(await readLog(bus, "r")).toHaveLength(4);
  });

  test("a reader that a sweep overtakes is not given a log with a gap", async () => {
    const bus = await freshBus();
    await storeEndedRun(bus, "r");
    const overtaken = interrupted(bus, "readNext", 1, () => sweepDyingAfter(bus, 3));
    expect(await loadRun(overtaken, "r")).toEqual(NO_RUN);
  });

  test.each([0, 1, 2])("a reader at entry %i is told of no run if a sweep finishes meanwhile", async (n) => {
    const bus = await freshBus();
    const known = (await storeEndedRun(bus, "r"))[n];
    const overtaken = interrupted(bus, "readNext", 1, () => new RetentionSweeper(bus).sweep(soon(), never));
    expect(await loadRun(overtaken, "r", known)).toEqual(NO_RUN);
  });

  test("the due marker that stays is the newest, though an outdated one came after the right one", async () => {
    const bus = await freshBus();
    const [outdated, right] = [1, 2].map((log_sequence) => ({ due_at: at, log_sequence }));
    for (const due of [right, outdated]) await sendJson(bus, "due.r", due, { owner: "r" });
    for (const due of [right, right, outdated]) await storeDueMarker(bus, "r", due);
    const markers = [];
    for await (const marker of readDueMarkers(bus)) markers.push(marker);
    expect(markers).toEqual([{ ...right, run_id: "r", sequence: 3 }]);
  });

  test("a run with files is kept for as long as its retry is", async () => {
    const bus = await freshBus();
    const start = {
      ...startOf("r").events[0],
      blueprint: Blueprint.parse({ workspace: { access: "write" } }),
    };
    const retried = { type: "run_retried", command_id: "c", principal: "p", run_id: "again" };
    let known = NO_RUN;
    for (const entry of [entryOf(start), END, entryOf(retried)])
      known = await appendToLog(bus, "r", known, entry);
    const retry = await appendToLog(bus, "again", NO_RUN, startOf("again"));
    const sweeper = new RetentionSweeper(bus);
    expect(await sweeper.sweep(soon(), never)).toBe(0);
    await appendToLog(bus, "again", retry, END);
    expect([await sweeper.sweep(soon(), never), await sweeper.sweep(soon(), never)]).toEqual([1, 1]);
  });

  test("wherever a sweeper stalls, it spares a new run with the same id", async () => {
    const bus = await freshBus();
    let stalls = 0;
    for (let hasStalled = true; hasStalled; stalls++) {
      const id = `r${stalls}`;
      await storeEndedRun(bus, id);
      const cutoffMs = soon();
      hasStalled = false;
      const slow = interrupted(bus, "readNext", stalls, async () => {
        hasStalled = true;
        await new RetentionSweeper(bus).sweep(cutoffMs, never);
        await appendToLog(bus, id, NO_RUN, startOf(id));
        await sendJson(bus, `journal.${id}.executor.a`, {}, { owner: id });
      });
      await new RetentionSweeper(slow).sweep(cutoffMs, never);
      const left = [
        ...(await readMessages(bus, `events.${id}`)),
        ...(await readMessages(bus, `journal.${id}.>`)),
      ];
      expect(left).toHaveLength(hasStalled ? 2 : 0);
      for (const { subject, sequence } of left) await bus.remove(subject, sequence);
    }
    expect(stalls).toBeGreaterThan(10);
  });

  test("one sweep removes more runs than it takes at once, and passes over one that it cannot read", async () => {
    const bus = await freshBus();
    await storeEndedRun(bus, "broken");
    await sendJson(bus, "events.broken", "no entry", { owner });
    await Promise.all(Array.from({ length: 40 }, (_, n) => storeEndedRun(bus, `r${n}`)));
    expect(await new RetentionSweeper(bus).sweep(soon(), never)).toBe(40);
  });

  test("late markers are removed, however many pages they fill, and one that is ahead of its log stays", async () => {
    const bus = await freshBus();
    await appendToLog(bus, "live", NO_RUN, startOf("live"));
    await sendJson(bus, "requests.live.q1", {}, { owner });
    for (let n = 1; n <= 70; n++) await sendJson(bus, `requests.gone${n % 3}.q${n}`, {}, { owner });
    const load = async (runId) => (await loadRun(bus, runId)).run;
    expect(await removeLateMarkers(bus, load, MARKER_KINDS[0], 0)).toBe(71);
    expect(await readMessages(bus, "requests.>")).toMatchObject([{ subject: "requests.live.q1" }]);
  });

  test("a sweep removes the marker of an old erasure, with what a slow worker stored after it", async () => {
    const bus = await freshBus();
    await sendJson(bus, "stop.gone", { reason: "Erased", erased_at: bus.clock.timestamp() }, { owner });
    await sendJson(bus, "journal.gone.executor.a", LARGE, { owner: "gone" });
    const countLeft = async () =>
      [await readMessages(bus, "stop.*"), await readMessages(bus, "journal.>"), await bus.blobs.list()].flat()
        .length;
    const sweeper = new RetentionSweeper(bus);

    await sweeper.sweep(0, never);
    expect(await countLeft()).toBe(3);
    bus.clock.now = () => Date.now() + 3_700_000;
    await sweeper.sweep(0, never);
    expect(await countLeft()).toBe(0);
  });

  test("of the orchestrators with one config, only the first sweeps, until it leaves", async () => {
    const bus = await freshBus();
    const announce = (worker, config_hash, leaving = false) =>
      announcePresence(bus, { service: "orchestrator", worker, slots: 1, config_hash, leaving });
    async function survivesUpkeepBy(worker) {
      const context = { bus, worker, signal: never, log: { info() {} } };
      const otherConfigs = new OtherConfigs(context, new Peers(context, "orchestrator"), "same");
      for (const job of upkeepJobs({ ...context, otherConfigs, retentionMs: -1_000 })) await job.run();
      return probeRunExists(bus, "r");
    }
    await storeEndedRun(bus, "r");
    await Promise.all([announce("a", "other"), announce("b", "same"), announce("c", "same")]);
    expect(await survivesUpkeepBy("c")).toBe(true);
    await announce("b", "same", true);
    expect(await survivesUpkeepBy("c")).toBe(false);
  });

  test("a sweep removes finished runs with all they own, and nothing else", async () => {
    const bus = await freshBus();
    const loaded = {};
    for (const run_id of ["ended", "ended-too", "open", "queued"]) {
      loaded[run_id] = await appendToLog(bus, run_id, NO_RUN, startOf(run_id));
      await sendJson(bus, `journal.${run_id}.executor.a`, LARGE.slice(0, 300_000), { owner: run_id });
      if (run_id !== "open") await appendToLog(bus, run_id, loaded[run_id], END);
    }
    const strayTask = await sendJson(
      bus,
      "tasks.plan",
      {},
      { owner: "queued", task_id: "queued.planner.@plan:r1:a1.0" },
    );
    const owners = async () => {
      const subjects = [
        ...(await readMessages(bus, "events.*")),
        ...(await readMessages(bus, "journal.>")),
      ].map(({ subject }) => subject.split(".")[1]);
      return [...subjects, ...(await bus.blobs.list()).map((blob) => blob.name.split("/")[0])].sort();
    };
    const sweeper = new RetentionSweeper(bus);

    expect(await sweeper.sweep(Date.now() - 60_000, never)).toBe(0);
    expect(await sweeper.sweep(soon(), never)).toBe(2);
    expect(await owners()).toEqual([...Array(3).fill("open"), ...Array(4).fill("queued")]);
    expect(await loadRun(bus, "ended", loaded.ended)).toEqual(NO_RUN);
    await bus.remove("tasks.plan", strayTask);
    const strayGoal = await bus.publish("goals", Buffer.from('{"run_id": "queued", "goal": "g"}'));
    expect(await sweeper.sweep(soon(), never)).toBe(0);
    await bus.remove("goals", strayGoal);
    expect(await sweeper.sweep(soon(), never)).toBe(1);
    expect(await owners()).toEqual(Array(3).fill("open"));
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
  const bus = await BUSES.NATS();
  onTestFinished(() => bus.close());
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
  const bus = await BUSES.NATS();
  const plain = await connectPlainly({ NATS_URL: nats.url });
  onTestFinished(() => Promise.all([bus.close(), plain.close()]));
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
