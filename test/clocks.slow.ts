import { headers } from "nats";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "./support/files.ts";
import { callStep, goalOf, modelStep } from "./support/script.ts";
import { clockAheadBy } from "./support/skewed-clock.mjs";
import { startStack } from "./support/stack.ts";

const HOUR_MS = 3_600_000;

async function stackWith(options) {
  const stack = await startStack(options);
  onTestFinished(() => stack.stop());
  return stack;
}

test("an orchestrator that is an hour ahead makes no future payment, expires no approval and removes no run", async () => {
  const paying = (key) => goalOf(callStep("pay", "ledger__pay", { key }));
  const inHalfAnHour = new Date(Date.now() + HOUR_MS / 2);
  const stack = await stackWith({
    services: ["orchestrator", "executor", "critic"],
    config: {
      retention: "30m",
      blueprints: { default: { limits: { max_wait: "10m" } } },
      schedules: {
        later: { cron: `${inHalfAnHour.getUTCMinutes()} * * * *`, ...paying("later") },
        pulse: { cron: "* * * * * *", overlap: "allow", ...paying("pulse") },
      },
    },
  });
  const ended = await stack.run(paying("ended"));
  const waiting = await stack.run(goalOf(callStep("a", "ledger__erase", { key: "gated" })));
  await stack.latest("orchestrator").stop();
  const port = await freePort();
  await stack.serve("orchestrator", { ...clockAheadBy(HOUR_MS), TERCET_HEALTH_PORT: String(port) });

  // The schedule that is due shows that the orchestrator has been keeping time for a while.
  const pulses = stack.ledger("pulse").length;
  await expect.poll(() => stack.ledger("pulse").length).toBeGreaterThan(pulses + 1);
  expect(stack.ledger("later")).toEqual([]);
  expect((await stack.client.show(waiting.run_id)).requests).toEqual(waiting.requests);
  expect((await stack.client.show(ended.run_id)).status).toBe("succeeded");
  const times = (await stack.client.list()).flatMap((run) =>
    [run.started_at, run.schedule?.tick_at ?? []].flat(),
  );
  expect(times.filter((time) => Date.parse(time) > Date.now() + HOUR_MS / 60)).toEqual([]);

  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  expect(Number(/^tercet_clock_skew\S* (\S+)/m.exec(metrics)?.[1]) / 3_600).toBeCloseTo(1);
  const { stdout } = await stack.cli(["doctor"], { env: clockAheadBy(-2 * HOUR_MS) });
  expect(stdout).toMatch(/The clock of the orchestrator \S+ is (1 h 0|59) min.* ahead of the bus's/);
  expect(stdout).toMatch(/This machine's clock is (2 h 0|1 h 59) min.* behind the bus's/);
});

test("a tick that is sent before its time changes nothing", async () => {
  const stack = await stackWith({
    services: ["orchestrator", "executor"],
    config: { schedules: { later: { cron: "0 0 29 2 *", ...goalOf(modelStep("a")) } } },
  });
  const { run_id, requests } = await stack.run({
    ...goalOf(callStep("a", "ledger__erase", { key: "gated" })),
    limits: { max_wait: "10m" },
  });

  const format = headers();
  format.set("Tercet-Format", "1");
  const due_at = "2096-02-29T00:00:00.000Z";
  const early = { tick: { run_id, due_at }, fire: { command_id: "early", schedule: "later", due_at } };
  for (const [kind, body] of Object.entries(early))
    await stack.plain
      .jetstream()
      .publish(`tercet.commands.${kind}.orchestrator`, JSON.stringify(body), { headers: format });

  await expect
    .poll(async () => (await stack.client.status()).roles.orchestrator)
    .toMatchObject({ queued: 0, in_hand: 0 });
  expect(await stack.client.list()).toHaveLength(1);
  expect((await stack.client.show(run_id)).requests).toEqual(requests);
});

test("an executor that is ahead of a run's deadline does the work, in one task", async () => {
  const stack = await stackWith({ services: ["orchestrator", "critic"] });
  await stack.serve("executor", clockAheadBy(HOUR_MS));
  const goal = { ...goalOf(callStep("a", "ledger__pay", { key: "k" })), limits: { deadline: "50s" } };
  const run = await stack.run(goal);
  expect(run.status).toBe("succeeded");
  const issued = (await stack.events(run)).filter(({ task }) => task?.kind === "execute");
  expect(issued).toHaveLength(1);
});

test("a client whose machine has slept reads the bus's clock again", async () => {
  const stack = await stackWith({ services: [] });
  const now = performance.now.bind(performance);
  const standstill = vi.spyOn(performance, "now").mockImplementation(() => now() - HOUR_MS);
  onTestFinished(() => standstill.mockRestore());
  await stack.client.fleet();
  expect(Math.abs(stack.client.now() - Date.now())).toBeLessThan(HOUR_MS / 60);
});
