import { expect, inject, test } from "vitest";
import { useFakeTime } from "./fake-time.ts";
import { brokenPromises } from "./promises.ts";
import { World } from "./world.ts";

const SCHEDULES = inject("schedules");
const SEEDS = process.env.TEST_SEED
  ? [Number(process.env.TEST_SEED)]
  : Array.from({ length: SCHEDULES }, (_, seed) => seed);

useFakeTime();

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
        "server_questions",
        "accept",
        "decline",
      ],
      ...[
        "request_expired",
        "command_refused",
        "cancel_called",
        "task_stopped",
        "task_deferred",
        "person_called",
        "work_inherited",
        "step_interrupted",
        "messages_read",
        "run_continued",
        "signal_received",
        "wait_ended",
      ],
    ]),
  );
});

test("a seed gives the same schedule every time", async () => {
  const trace = async () => {
    const { bus, fleet } = await new World(7).play();
    return [
      fleet.faults,
      [...bus.streams.values()].map(({ messages, last }) => [last, messages.map(({ subject }) => subject)]),
    ];
  };
  expect(await trace()).toEqual(await trace());
});
