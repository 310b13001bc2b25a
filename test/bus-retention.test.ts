import {
  announcePresence,
  BusError,
  ConflictError,
  followLog,
  loadRun,
  NO_RUN,
  Peers,
  probeRunExists,
  readLog,
  readMessages,
  sendJson,
} from "@tercet/bus";
import { Blueprint } from "@tercet/contracts";
import { describe, expect, test } from "vitest";
import { appendClaim, readClaims } from "../services/executor/src/writes/claim-store.ts";
import { readDueMarkers, storeDueMarker } from "../services/orchestrator/src/due-times/due-markers.ts";
import { MARKER_KINDS, removeLateMarkers } from "../services/orchestrator/src/markers/open-markers.ts";
import { OtherConfigs } from "../services/orchestrator/src/messages/other-configs.ts";
import { RetentionSweeper } from "../services/orchestrator/src/retention/retention-sweeper.ts";
import { upkeepJobs } from "../services/orchestrator/src/retention/upkeep.ts";
import { appendToLog } from "../services/orchestrator/src/runs/run-log.ts";
import { LARGE, never, owner, soon, startBuses } from "./support/buses.ts";

const { buses } = await startBuses();

describe.each(buses)("%s", (_name, freshBus) => {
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

  test("a running orchestrator keeps to the longest retention that it has read", async () => {
    const bus = await freshBus();
    const retentions = [60_000, -1_000];
    const [sweep] = upkeepJobs({
      bus,
      signal: never,
      log: { info() {} },
      otherConfigs: { probeIsFirstOfItsConfig: async () => true },
      retentionMs: -1_000,
      readLeastRetentionMs: () => retentions.shift(),
    });
    await storeEndedRun(bus, "r");
    while (retentions.length > 0) await sweep.run();
    expect(await probeRunExists(bus, "r")).toBe(true);
  });

  test("of the orchestrators with one config, only the first sweeps, until it leaves", async () => {
    const bus = await freshBus();
    const announce = (worker, config_hash, leaving = false) =>
      announcePresence(bus, { service: "orchestrator", worker, slots: 1, config_hash, leaving });
    async function survivesUpkeepBy(worker) {
      const context = { bus, worker, signal: never, log: { info() {} } };
      const otherConfigs = new OtherConfigs(context, new Peers(context, "orchestrator"), "same");
      const retention = { retentionMs: -1_000, readLeastRetentionMs: () => -1_000 };
      for (const job of upkeepJobs({ ...context, otherConfigs, ...retention })) await job.run();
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
});
