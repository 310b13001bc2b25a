import { afterEach, beforeEach, describe, expect, inject, test, vi } from "vitest";
import { brokenPromises } from "./promises.ts";
import { World } from "./world.ts";

const SCHEDULES = inject("schedules");
const SEEDS = process.env.TEST_SEED
  ? [Number(process.env.TEST_SEED)]
  : Array.from({ length: SCHEDULES }, (_, seed) => seed);

vi.setConfig({ testTimeout: 600_000 });
beforeEach(
  () =>
    void vi.useFakeTimers({
      toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date", "performance"],
    }),
);
afterEach(() => void vi.useRealTimers());

test(`the promises hold over ${SEEDS.length} schedules of crashes, freezes, losses, duplicates, skewed clocks and mixed configs`, async () => {
  const reached = new Set();
  for (const seed of SEEDS) {
    const world = await new World(seed).play();
    expect(
      brokenPromises(world),
      `Seed ${seed}. Replay it with: TEST_SEED=${seed} npm test -- simulation`,
    ).toEqual([]);
    for (const { events = [], entries = [] } of [...world.read("events.*"), ...world.read("journal.>")]) {
      for (const item of [...events, ...entries]) reached.add(item.choice ?? item.answered_by ?? item.type);
    }
  }
  if (SEEDS.length === 1) return;
  // Promises that held only because nothing hard ever happened would prove little.
  expect([...reached]).toEqual(
    expect.arrayContaining([
      ...[
        "done",
        "repeat",
        "approve",
        "deny",
        "record",
        "earlier_write",
        "confirm",
        "critic",
        "failed_try",
        "claimed_writes",
        "handed_back",
        "replan",
        "retry",
      ],
      ...[
        "request_expired",
        "command_refused",
        "cancel_called",
        "task_stopped",
        "task_deferred",
        "work_inherited",
      ],
    ]),
  );
});

test("a seed gives the same schedule every time", async () => {
  const trace = async () => {
    const { bus, faults } = await new World(7).play();
    return [
      faults,
      [...bus.streams.values()].map(({ messages, last }) => [last, messages.map(({ subject }) => subject)]),
    ];
  };
  expect(await trace()).toEqual(await trace());
});

describe("the simulation catches", () => {
  async function firstBroken(sabotage, promise, isApt = () => true) {
    for (let seed = 0; seed < 500; seed++) {
      const world = new World(seed, sabotage);
      if (isApt(world) && brokenPromises(await world.play()).includes(promise)) return seed;
    }
    return undefined;
  }

  const unconditional = (stream) => (bus) => ({
    ...bus,
    publish: (subject, body, options) =>
      bus.publish(
        subject,
        body,
        subject.startsWith(stream) ? { ...options, expectedSequence: undefined } : options,
      ),
  });

  test("a journal whose appends are not conditional", async () => {
    expect(await firstBroken(unconditional("journal"), "no order is paid twice")).toBeDefined();
  });

  test("claims whose appends are not conditional", async () => {
    const hasDuplicates = ({ kind }) => kind === "batch" || kind === "two_runs";
    expect(await firstBroken(unconditional("claims"), "no order is paid twice", hasDuplicates)).toBeDefined();
  });

  test("a frozen worker that does not pass the fence again", async () => {
    const trusting = (bus) => ({
      ...bus,
      publish: async (subject, body, options) =>
        JSON.parse(body).entries?.length === 0
          ? options.expectedSequence
          : bus.publish(subject, body, options),
    });
    expect(await firstBroken(trusting, "no order is paid twice")).toBeDefined();
  });

  test("a log whose appends are not conditional", async () => {
    expect(await firstBroken(unconditional("events"), "the run starts and ends once")).toBeDefined();
  });

  test("a worker that does not look for a stop", async () => {
    const deaf = (bus) => ({
      ...bus,
      readNext: (subject, after) => bus.readNext(subject, subject.startsWith("stop") ? Infinity : after),
    });
    expect(
      await firstBroken(deaf, "every write is in a run's record", ({ twist }) => twist.cancels),
    ).toBeDefined();
  });

  test.for([
    ["orchestrator", "the log keeps the bus's time"],
    ["executor", "no task is paused before its budget or its time is spent"],
  ])("an %s that goes by its machine's clock", async ([role, promise]) => {
    const clock = { now: () => Date.now(), timestamp: () => new Date().toISOString(), async sync() {} };
    const trusting = (bus, service) => (service === role ? { ...bus, clock } : bus);
    const isApt = ({ machines, twist }) => machines.areSkewed && twist.limits?.deadline;
    expect(await firstBroken(trusting, promise, isApt)).toBeDefined();
  });

  test.for([
    "every goal reaches an orchestrator that has its blueprint",
    "every step reaches an executor that has its tools",
    "every ending is queued for a webhook that one orchestrator has",
  ])("copies that do not know of each other, where it is promised that %s", async (promise) => {
    const blind = (bus) => ({
      ...bus,
      readNext: (subject, after) => bus.readNext(subject, subject.startsWith("presence") ? Infinity : after),
    });
    expect(await firstBroken(blind, promise, ({ machines }) => machines.areMixed)).toBeDefined();
  });

  test("an orchestrator that publishes a task only right after deciding on it", async () => {
    const neverRepublishing = (bus) => {
      const decided = new Set();
      const publish = async (subject, body, options) => {
        if (subject.startsWith("tasks") && !decided.delete(options.task_id)) return 0;
        const sequence = await bus.publish(subject, body, options);
        for (const { task } of JSON.parse(body).events ?? []) decided.add(task?.task_id);
        return sequence;
      };
      return { ...bus, publish };
    };
    expect(await firstBroken(neverRepublishing, "the run ends, and succeeds")).toBeDefined();
  });
});
