import { subjects } from "@tercet/bus";
import fc from "fast-check";
import { expect, test } from "vitest";
import { searchBackwards } from "../packages/bus/src/messages/search-backwards.ts";
import { listRuns } from "../packages/client/src/runs/list-runs.ts";
import { updateRunIndex } from "../services/orchestrator/src/markers/run-index.ts";
import { MemoryBus } from "./support/memory-bus.ts";

const collect = async (source) => {
  const found = [];
  for await (const item of source) found.push(item);
  return found;
};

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
