import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { compare, inTurns, mapValues, median, ratioRow, rounded, underWay, withStacks } from "./rounds.mjs";
import { SERVICES } from "./stacks.mjs";

// The warm-up is long because V8 goes on compiling, in every contender, for well over a thousand runs.
const BUSY = { warmUp: 2_048, runs: 512, inFlight: 64 };
const CONTENDERS = ["bare", "dbos", "langgraph", "tercet"];
const IDLE_MS = 10_000;
/** V8 gives memory back only after it has been idle for a while. */
const SETTLE_MS = 60_000;

async function besidePeers({ flushes }, load) {
  const stacks = Object.fromEntries(CONTENDERS.map((contender) => [contender, { contender, flushes }]));
  const figures = await compare(stacks, load);
  return mapValues(figures, ({ runsPerSecond, cpuMs, msPerRun: _ms, chatSpans: _spans, ...parts }) => ({
    "runs/s": rounded(runsPerSecond),
    "CPU ms/run": rounded(cpuMs),
    added: rounded(cpuMs - figures.bare.cpuMs),
    ...mapValues(parts, (part) => rounded(part)),
  }));
}

/** What one more step or turn costs in a short run and in a long one, for the same number of them in all. */
async function perUnit(unit, [few, many], total) {
  const sizes = { few, many };
  const stacks = mapValues(sizes, (size) => ({ model: { steps: 1, [unit]: size } }));
  const load = (stack, label) => stack.load({ runs: total / sizes[label], inFlight: 1 });
  const figures = await withStacks(stacks, async (started) => {
    for (const [label, stack] of Object.entries(started)) await load(stack, label);
    return inTurns(started, load);
  });
  const [short, long] = Object.entries(sizes).map(([label, size]) => [
    `${size} ${unit}`,
    figures[label].cpuMs / size,
  ]);
  return { "CPU ms for each": ratioRow(short, long) };
}

/** Each gives the rows of a table. */
export const MEASURES = {
  peers: () => besidePeers({ flushes: false }, BUSY),

  flushing: () => besidePeers({ flushes: true }, { ...BUSY, warmUp: 1_024, runs: 256 }),

  async parallel() {
    const model = { steps: 8, parallel: true, delayMs: 1_000 };
    const { tercet } = await compare({ tercet: { model } }, { warmUp: 3, runs: 1, inFlight: 1 });
    return { ms: ratioRow(["critical path", 3 * model.delayMs], ["run", tercet.msPerRun]) };
  },

  async executors() {
    const bound = { model: { delayMs: 250, delayed: ["executor"] }, slots: { executor: 4 } };
    const copies = { one: 1, four: 4 };
    const { one, four } = await withStacks(
      mapValues(copies, (executor) => ({ ...bound, copies: { executor } })),
      async (stacks) => {
        const load = (stack, label) => stack.load({ runs: 32 * copies[label], inFlight: 16 * copies[label] });
        for (const [label, stack] of Object.entries(stacks)) await load(stack, label);
        return inTurns(stacks, load);
      },
    );
    return { "runs/s": ratioRow(["1 executor", one.runsPerSecond], ["4 executors", four.runsPerSecond]) };
  },

  async orchestrators() {
    const { one, three } = await compare({ one: {}, three: { copies: { orchestrator: 3 } } }, BUSY);
    return { "CPU ms/run": ratioRow(["1 orchestrator", one.cpuMs], ["3 orchestrators", three.cpuMs]) };
  },

  crowd() {
    const runs = 2_000;
    const slots = { planner: runs, executor: runs, critic: runs };
    return withStacks({ tercet: { model: { delayMs: 5_000 }, slots } }, async ({ tercet }) => {
      const { msPerRun } = await tercet.load({ runs, inFlight: runs });
      const peak = tercet.group.memoryMb({ peak: true });
      const row = {
        seconds: rounded((msPerRun * runs) / 1_000),
        "leases lost": await tercet.nats.redeliveries(),
      };
      for (const name of SERVICES) row[`${name} MB`] = Math.round(peak[name]);
      return { [`${runs} runs`]: row };
    });
  },

  waiting() {
    return withStacks({ empty: {}, full: {} }, async (stacks) => {
      const gated = { blueprint: "gated", endsAs: "waiting", callsPerRun: 1 };
      await stacks.full.load({ ...gated, runs: 50_000, inFlight: 64 });
      // The empty one has worked too, or its heaps and its compiled code would be those of a new process.
      for (const stack of Object.values(stacks)) await stack.load({ ...BUSY, runs: BUSY.warmUp });
      await setTimeout(SETTLE_MS);
      const idle = await inTurns(stacks, async ({ group }) => {
        const before = group.threadCpuMs().store;
        await setTimeout(IDLE_MS);
        return { ...group.memoryMb(), cpu: (1_000 * (group.threadCpuMs().store - before)) / IDLE_MS };
      });
      const fresh = await inTurns(stacks, (stack) => stack.load({ runs: 50, inFlight: 1 }));
      const row = ({ empty, full }, figure) => ratioRow(["none", empty[figure]], ["50,000", full[figure]]);
      return {
        ...Object.fromEntries(SERVICES.map((name) => [`${name} MB`, row(idle, name)])),
        "nats-server, idle CPU ms/s": row(idle, "cpu"),
        "a fresh run, ms": row(fresh, "msPerRun"),
      };
    });
  },

  steps: () => perUnit("steps", [50, 500], 1_000),

  turns: () => perUnit("turns", [30, 300], 900),

  storage() {
    const cases = { "four steps": {}, "one step, 300 tools": { model: { steps: 1 }, otherTools: 300 } };
    return withStacks(cases, async (stacks) => {
      const rows = {};
      for (const [label, { load, nats, runsMade }] of Object.entries(stacks)) {
        await load({ ...BUSY, runs: 4_096 });
        rows[label] = {
          "writes/run": rounded((await nats.storedMessages()) / runsMade()),
          "KB/run, as JetStream counts": rounded((await nats.storedBytes()) / 1_000 / runsMade()),
          "KB/run on disk": rounded(nats.diskBytes() / 1_000 / runsMade()),
        };
      }
      return rows;
    });
  },

  stored() {
    const stored = { few: BUSY.warmUp, many: 10 * BUSY.warmUp };
    return withStacks({ few: {}, many: {} }, async (stacks) => {
      // Both work last, since a process that has been idle for minutes is slow for a while.
      await stacks.many.load({ ...BUSY, runs: stored.many - stored.few });
      for (const stack of Object.values(stacks)) await stack.load({ ...BUSY, runs: stored.few });
      const figures = await inTurns(stacks, (stack) => underWay(stack, { ...BUSY, runs: 256 }));
      for (const [label, { group, sweep, runsMade }] of Object.entries(stacks)) {
        Object.assign(
          figures[label],
          { mb: group.memoryMb().store },
          { removalMs: (await sweep()) / runsMade() },
        );
      }
      const row = (figure) =>
        ratioRow(
          ...Object.entries(stored).map(([label, runs]) => [`${runs} stored`, figures[label][figure]]),
        );
      return {
        "CPU ms/run": row("cpuMs"),
        "CPU ms/run removed": row("removalMs"),
        "nats-server MB": row("mb"),
      };
    });
  },

  async tracing() {
    const { off, on } = await compare({ off: {}, on: { traces: true } }, BUSY);
    // A run has nine model calls, and a few spans are still in a buffer when its turn ends.
    return {
      "CPU ms/run": {
        ...ratioRow(["off", off.cpuMs], ["on", on.cpuMs]),
        "chat spans/run": rounded(on.chatSpans),
      },
    };
  },

  prefixes() {
    const model = { steps: 2, turns: 100, checksPrefixes: true };
    return withStacks({ tercet: { model } }, async ({ tercet }) => {
      await tercet.load({ runs: 1, inFlight: 1 });
      const { followUps, withSamePrefix } = await tercet.modelCounts();
      return { requests: ratioRow(["after a first", followUps], ["begin with the last", withSamePrefix]) };
    });
  },

  startup() {
    const programs = [
      ["-e", "0"],
      [fileURLToPath(new URL("../dist/tercet.js", import.meta.url)), "--help"],
    ];
    const timeOf = (args) => {
      const started = performance.now();
      execFileSync(process.execPath, args);
      return performance.now() - started;
    };
    const rounds = Array.from({ length: 21 }, () => programs.map(timeOf));
    const [node, help] = [0, 1].map((column) => median(rounds.map((times) => times[column])));
    return { ms: ratioRow(["node -e 0", node], ["tercet --help", help]) };
  },
};
