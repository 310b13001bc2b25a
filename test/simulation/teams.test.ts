import { expect, inject, test } from "vitest";
import { useFakeTime } from "./fake-time.ts";
import { TeamsWorld } from "./teams.ts";

const SEEDS = process.env.TEST_SEED
  ? [Number(process.env.TEST_SEED)]
  : Array.from({ length: Math.ceil(inject("schedules") / 6) }, (_, seed) => seed);

useFakeTime();

test(`priorities, scope limits and erasure hold over ${SEEDS.length} schedules of faults`, async () => {
  const reached = new Set();
  for (const seed of SEEDS) {
    const world = await new TeamsWorld(seed).play();
    expect(
      world.brokenPromises(),
      `Seed ${seed}. Replay it with: TEST_SEED=${seed} npm test -- teams.test`,
    ).toEqual([]);
    for (const what of world.reached) reached.add(what);
  }
  if (SEEDS.length === 1) return;
  expect([...reached]).toEqual(
    expect.arrayContaining([
      "workers",
      "max_running",
      "max_cost_usd_per_day",
      "run_admitted",
      "cancel_called",
      "request_answered",
    ]),
  );
});
