import { sendJson, subjects } from "@tercet/bus";
import fc from "fast-check";
import { expect, test } from "vitest";
import { searchBackwards } from "../packages/bus/src/messages/search-backwards.ts";
import { listRuns, listSummaries } from "../packages/client/src/runs/list-runs.ts";
import { updateRunIndex } from "../services/orchestrator/src/markers/run-index.ts";
import { MemoryBus } from "./support/memory-bus.ts";

const collect = async (source) => {
  const found = [];
  for await (const item of source) found.push(item);
  return found;
};

const at = "2030-01-01T00:00:00.000Z";
const open = {
  run_id: "r",
  goal: { goal: "Do it" },
  started_at: at,
  steps: [],
  requests: [],
  awaited_tasks: [{}],
  usage: { cost_usd: 0 },
};
const ended = { ...open, ending: { status: "failed", at } };

test("a search backwards finds each match once, newest first, however they are bunched", async () => {
  const stretches = fc.array(
    fc.tuple(fc.constantFrom("failed", "succeeded"), fc.integer({ min: 1, max: 300 })),
    { maxLength: 6 },
  );
  const property = fc.asyncProperty(stretches, fc.nat(1_000), async (given, before) => {
    const bus = new MemoryBus().connect();
    const wanted = [];
    for (const [n, state] of given.flatMap(([state, length]) => Array(length).fill(state)).entries()) {
      const sequence = await bus.publish(subjects.index(state, "default", "team", `r${n}`), new Uint8Array());
      if (state === "failed" && sequence < before) wanted.unshift(sequence);
    }
    const found = await collect(searchBackwards(bus, subjects.index("failed", "*", "*", "*"), before));
    expect(found.map(({ sequence }) => sequence)).toEqual(wanted);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a run is listed once, in whatever order its rows are written and however often", async () => {
  const [start, end, again] = [
    [undefined, open],
    [open, ended],
    ["unknown", ended],
  ];
  for (const changes of [
    [start],
    [start, end],
    [start, again],
    [start, end, again],
    [end, start],
    [end, ["unknown", open]],
  ]) {
    const bus = new MemoryBus().connect();
    for (const [before, run] of changes) await updateRunIndex(bus, before, run);
    const { runs } = await listRuns(bus, { limit: 10 }, async () => ended);
    expect(runs).toMatchObject([{ run_id: "r", status: "failed" }]);
  }
});

/** A bus on which `change` happens just before the read with this number. */
function interrupted(bus, readNumber, change) {
  const progress = { reads: 0 };
  const intercept =
    (method) =>
    async (...args) => {
      if (progress.reads++ === readNumber) await change();
      return bus[method](...args);
    };
  const get = (_, key) =>
    String(key).startsWith("read") ? intercept(key) : (bus[key]?.bind?.(bus) ?? bus[key]);
  return { progress, bus: new Proxy(bus, { get }) };
}

test.each([1, 2, 10])("a run that ends while a first page of %i is read is listed once", async (limit) => {
  const others = ["a", "b", "c"].map((run_id) => ({ ...ended, run_id }));
  for (let readNumber = 0, reads = 1; readNumber < reads; readNumber++) {
    const plain = new MemoryBus().connect();
    let run = open;
    for (const one of [...others, run]) await updateRunIndex(plain, undefined, one);
    const { bus, progress } = interrupted(plain, readNumber, () => {
      run = ended;
      return updateRunIndex(plain, open, ended);
    });
    const pages = [];
    do pages.push(await listRuns(bus, { limit, cursor: pages.at(-1)?.next_cursor }, async () => run));
    while (pages.at(-1).next_cursor !== null);
    expect(Math.max(...pages.map(({ runs }) => runs.length))).toBeLessThanOrEqual(limit);
    const ids = pages.flatMap(({ runs }) => runs.map(({ run_id }) => run_id));
    expect(ids, `before read ${readNumber}`).toEqual(["r", "c", "b", "a"]);
    reads = progress.reads;
  }
});

test("a run is listed when its log has begun and its row is not stored yet", async () => {
  const bus = new MemoryBus().connect();
  await sendJson(bus, subjects.goals, { run_id: "r", goal: "Do it" }, { owner: "r" });
  await sendJson(bus, subjects.events("r"), { at, events: [{ type: "run_started" }] }, { owner: "r" });
  const list = async () => (await listRuns(bus, { limit: 10 }, async () => open)).runs;
  expect(await list()).toMatchObject([{ run_id: "r", status: "queued" }]);
  await updateRunIndex(bus, undefined, open);
  expect(await list()).toMatchObject([{ run_id: "r", status: "running" }]);
});

test("a list of several pages has a run that ends while it is read", async () => {
  const others = Array.from({ length: 450 }, (_, n) => ({ ...ended, run_id: `other-${n}` }));
  for (const readNumber of [0, 100, 300, 420]) {
    const plain = new MemoryBus().connect();
    for (const run of [open, ...others]) await updateRunIndex(plain, undefined, run);
    const { bus } = interrupted(plain, readNumber, () => updateRunIndex(plain, open, ended));
    const ids = (await listSummaries(bus, {})).map(({ run_id }) => run_id);
    expect(ids, `before read ${readNumber}`).toEqual(["r", ...others.map(({ run_id }) => run_id).reverse()]);
  }
});

test("goals that no orchestrator has taken fill as many pages as they need, before the runs", async () => {
  const bus = new MemoryBus().connect();
  await updateRunIndex(bus, undefined, ended);
  for (const run_id of "abcde")
    await sendJson(bus, subjects.goals, { goal: "Go", run_id }, { owner: run_id });
  const pages = [];
  do pages.push(await listRuns(bus, { limit: 2, cursor: pages.at(-1)?.next_cursor }, async () => ended));
  while (pages.at(-1).next_cursor !== null);
  expect(pages.map(({ runs }) => runs.map(({ run_id }) => run_id).join(""))).toEqual(["ed", "cb", "ar"]);
});
