import { execFileSync } from "node:child_process";
import { BusError, pause } from "@tercet/bus";
import { InputError } from "@tercet/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import { startBroker } from "../support/broker.ts";
import { makeKeys } from "../support/keys.ts";
import { answerTo, ordersOf, PAYING, payingFor } from "../support/payments.ts";
import { seeded } from "../support/random.ts";
import { SERVICES, startStack } from "../support/stack.ts";
import { LEASE_MS, LONGEST_FREEZE_MS, Saboteur } from "./saboteur.ts";

const options = JSON.parse(process.env.TEST_CHAOS);
const [RUNS, FAULTS] = [Number(options.runs), Number(options.faults)];
const IN_FLIGHT = 30;
/** A run that records nothing for this long is counted as stuck. */
const STUCK_MS = 90_000;
/** So is one that keeps asking. */
const MAX_REQUESTS = 30;

/** The bus is often down, and a careful program simply tries again. */
async function persistently(act) {
  for (const giveUpAt = Date.now() + STUCK_MS; ; await pause(200)) {
    try {
      return await act();
    } catch (error) {
      if (!(error instanceof BusError) || Date.now() > giveUpAt) throw error;
    }
  }
}

test(`${RUNS} runs survive ${FAULTS} kills and freezes`, async () => {
  // The workers' remedy for the stalls of nats-server 2.9 needs rights that no role's key has.
  const isOld = execFileSync(process.env.TERCET_NATS_SERVER, ["--version"], { encoding: "utf8" }).includes(
    "v2.9.",
  );
  const broker = await startBroker({ ...options, keys: isOld ? undefined : makeKeys() });
  const env = { ...broker.env, TERCET_LEASE_MS: String(LEASE_MS) };
  const stack = await startStack({
    nats: broker,
    env,
    services: [...SERVICES, ...SERVICES],
    toolDelayMs: 50,
  });
  onTestFinished(async () => {
    await Promise.all(stack.processes.map((running) => running.stop("SIGKILL")));
    await stack.stop();
    await broker.stop();
  });
  stack.script(PAYING);
  const { client } = stack;
  const saboteur = new Saboteur({ stack, broker, random: seeded(options.seed) });
  const timesPaid = (order) => stack.ledger(order).filter(({ tool }) => tool === "pay").length;
  const answers = {};
  const began = Date.now();

  async function answer(runId, request) {
    const choose = (mayYetBePaid) =>
      answerTo(request, { isPaid: (order) => timesPaid(order) > 0, mayYetBePaid: () => mayYetBePaid });
    const choice = choose(true) ?? (await pause(LONGEST_FREEZE_MS + LEASE_MS).then(() => choose(false)));
    const send = () => client.answer(runId, choice, { request: request.id });
    // It is refused if the request was withdrawn, or if an earlier try got through.
    await persistently(send).catch((error) => expect(error).toBeInstanceOf(InputError));
    const kind = `${request.kind} (${request.cause}): ${choice}`;
    answers[kind] = (answers[kind] ?? 0) + 1;
  }

  /** Gives the run as it was last seen, which is not at its end if it stuck. */
  async function follow(runId) {
    const stuck = new AbortController();
    const watchdog = setTimeout(() => stuck.abort(), STUCK_MS);
    const answering = new Map();
    let last = { run_id: runId, status: "queued", steps: [] };
    for await (const { run } of client.watch(runId, { signal: stuck.signal })) {
      last = run;
      if (answering.size > MAX_REQUESTS) break;
      watchdog.refresh();
      for (const request of run.requests)
        if (!answering.has(request.id)) answering.set(request.id, answer(runId, request));
    }
    clearTimeout(watchdog);
    await Promise.all(answering.values());
    return last;
  }

  const runs = [];
  let [submitted, struck] = [0, 0];
  // Runs and faults keep pace with each other, so that every blow lands on work in flight.
  const faultsDue = () => Math.floor((submitted / RUNS) * FAULTS);
  async function customer() {
    while (submitted < RUNS) {
      if (struck < faultsDue() - 1) {
        await pause(50);
        continue;
      }
      const run_id = `run${submitted++}`;
      await persistently(() => client.submit(payingFor(run_id, ordersOf(run_id))));
      runs.push(
        await persistently(() => follow(run_id)).catch((error) => ({
          run_id,
          status: String(error),
          steps: [],
        })),
      );
      if (runs.length % 100 === 0) console.log(`${runs.length} runs, ${struck} faults`);
    }
  }
  async function sabotage() {
    for (; struck < FAULTS; struck++) {
      await vi.waitUntil(() => struck < faultsDue(), { timeout: 3 * STUCK_MS });
      await saboteur.strike();
    }
    await saboteur.healed();
  }
  await Promise.all([sabotage(), ...Array.from({ length: IN_FLIGHT }, customer)]);

  const paid = Object.create(null);
  for (const { tool, key } of stack.ledger()) if (tool === "pay") paid[key] = (paid[key] ?? 0) + 1;
  const unfinished = runs.filter(({ status }) => status !== "succeeded");
  const accepted = runs.flatMap(({ steps }) =>
    steps.filter(({ status }) => status === "accepted").map(({ id }) => id),
  );
  const broken = {
    lost_or_stuck: unfinished.map(({ run_id, status, tasks, requests }) => ({
      run_id,
      status,
      tasks,
      requests,
    })),
    repeated: runs.flatMap(({ run_id }) => ordersOf(run_id)).filter((order) => paid[order] > 1),
    accepted_but_not_in_ledger: accepted.filter((order) => !paid[order]),
    crashed_by_itself: stack.processes
      .filter(({ code }) => typeof code === "number")
      .map(({ stderr }) => stderr),
  };
  const counts = Object.fromEntries(Object.entries(broken).map(([name, { length }]) => [name, length]));
  const seconds = Math.round((Date.now() - began) / 1000);
  console.log({
    server: broker.version,
    ...options,
    seconds,
    faults: saboteur.tally,
    answers,
    accepted_writes: accepted.length,
    ...counts,
  });

  expect(broken).toEqual({
    lost_or_stuck: [],
    repeated: [],
    accepted_but_not_in_ledger: [],
    crashed_by_itself: [],
  });
  expect(accepted).toHaveLength(2 * RUNS);
  expect(stack.model.refusals).toEqual([]);
});
