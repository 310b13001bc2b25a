import { InputError, sleep } from "@tercet/base";
import { BusError } from "@tercet/bus";
import { expect, onTestFinished, test, vi } from "vitest";
import { BANK_RULES, openBank } from "../support/bank.ts";
import { startBroker } from "../support/broker.ts";
import { makeKeys } from "../support/keys.ts";
import { Network } from "../support/network.ts";
import { answerTo, caseOf, isCalm, PAYING } from "../support/payments.ts";
import { need } from "../support/programs.ts";
import { seeded } from "../support/random.ts";
import { SERVICES, startStack } from "../support/stack.ts";
import { LEASE_MS, Saboteur } from "./saboteur.ts";
import { findWrongFiles, withWorkspaceRoles, workspaceCaseOf } from "./workspace-runs.ts";

const options = JSON.parse(process.env.TEST_CHAOS);
const [RUNS, FAULTS] = [Number(options.runs), Number(options.faults)];
const IN_FLIGHT = 30;
/** A run with a workspace starts hundreds of processes, so only one case in this many has one. */
const CASES_PER_WORKSPACE = 12;
/** A run that logs nothing, and finishes no tool call, for this long is counted as stuck. */
const STUCK_MS = 90_000;
/** So is one that keeps asking. */
const MAX_REQUESTS = 40;
const TOOL_TIMEOUT_MS = 1_000;
/** How long a tool that is late takes. */
const LATE_MS = 1_500;
/** Before saying that an order is unpaid, the person waits for a late tool, but not for a frozen worker. */
const LOOKING_MS = LATE_MS + 500;

/** The bus is often down, and a careful program simply tries again. */
async function persistently(act) {
  for (const giveUpAt = Date.now() + STUCK_MS; ; await sleep(200)) {
    try {
      return await act();
    } catch (error) {
      if (!(error instanceof BusError) || Date.now() > giveUpAt) throw error;
    }
  }
}

test(`${RUNS} runs survive ${FAULTS} ${options.cluster ? "kills, freezes and partitions" : "kills and freezes"}`, async (context) => {
  need("bwrap", context);
  const network = options.cluster ? new Network() : undefined;
  const broker = await startBroker({ ...options, keys: makeKeys(), network });
  const env = { ...broker.env, TERCET_LEASE_MS: String(LEASE_MS) };
  const bank = openBank({ lateMs: LATE_MS });
  // The second order of every fifth case, unless that is calm.
  const gate = { order: { matches: "[05]-b-" } };
  const stack = await startStack({
    nats: broker,
    env,
    services: [],
    config: {
      mcpServers: { bank: bank.server },
      workspace: { shell: true },
      tools: {
        "bank__*": { timeout: `${TOOL_TIMEOUT_MS}ms` },
        "bank__*{pay,refund}": { approval: gate },
        ...BANK_RULES,
      },
    },
  });
  onTestFinished(async () => {
    await Promise.all(stack.processes.map((running) => running.stop("SIGKILL")));
    await stack.stop();
    await broker.stop();
    network?.close();
  });
  stack.script(withWorkspaceRoles(PAYING));
  const { client } = stack;
  const saboteur = new Saboteur({ stack, broker, network, random: seeded(options.seed) });
  for (const service of [...SERVICES, ...SERVICES]) await saboteur.launch(service);
  for (const running of stack.processes) await running.printed('"msg":"ready"');
  const timesPaid = (order) => bank.payments(order).length;
  const answers = {};
  /** The requests about a write that had been made by then, through a tool that has a `confirm`. */
  const askedThoughMade = [];
  const began = Date.now();

  async function answer(runId, request) {
    const { kind, call, raised_at, earlier_writes } = request;
    if (kind === "unknown_outcome" && call.tool === "bank__checked_refund") {
      const paid = bank.payments(call.arguments.order).filter(({ at }) => at < Date.parse(raised_at));
      // A payment that is known to be another call's is not the write in doubt.
      const known = earlier_writes.filter(({ outcome }) => outcome === "succeeded");
      if (paid.length > known.length) askedThoughMade.push(request);
    }
    const choose = (mayYetBePaid) =>
      answerTo(request, { isPaid: (order) => timesPaid(order) > 0, mayYetBePaid: () => mayYetBePaid });
    const choice = choose(true) ?? (await sleep(LOOKING_MS).then(() => choose(false)));
    const send = () => client.answer(runId, choice, { request: request.id });
    // It is refused if the request was withdrawn, or if an earlier try got through.
    await persistently(send).catch((error) => expect(error).toBeInstanceOf(InputError));
    const sort = `${kind} (${request.cause}): ${choice}`;
    answers[sort] = (answers[sort] ?? 0) + 1;
  }

  /** Gives the run as it was last seen, which is not at its end if it stuck. */
  async function follow(runId) {
    const stuck = new AbortController();
    let callsFinished = 0;
    // A step that starts its server again after each takeover is at work, though it logs nothing until it ends.
    const watchdog = setTimeout(async () => {
      const stages = await persistently(() => client.stages(runId)).catch(() => []);
      const results = stages.flatMap(({ journal }) => journal).filter(({ type }) => type === "tool_result");
      if (results.length <= callsFinished) return stuck.abort();
      callsFinished = results.length;
      watchdog.refresh();
    }, STUCK_MS);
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

  const [runs, orders, workspaces] = [[], [], []];
  let [cases, submitted, struck] = [0, 0, 0];
  // Runs and faults keep pace with each other, so that every blow lands on work in flight.
  const faultsDue = () => Math.min(Math.floor((submitted / RUNS) * FAULTS), FAULTS);
  async function see(goal, submitOptions) {
    const { run_id } = goal;
    await persistently(() => client.submit(goal, submitOptions));
    const ending = persistently(() => follow(run_id));
    runs.push(await ending.catch((error) => ({ run_id, status: String(error), steps: [] })));
    if (runs.length % 100 === 0) console.log(`${runs.length} runs, ${struck} faults`);
  }
  async function customer() {
    while (submitted < RUNS) {
      if (struck < faultsDue() - 1) {
        await sleep(50);
        continue;
      }
      if (cases++ % CASES_PER_WORKSPACE === 0) {
        const { goal, folder } = workspaceCaseOf(`run${submitted++}`);
        workspaces.push({ run_id: goal.run_id, folder });
        await see(goal, { workspace: folder });
        continue;
      }
      const { goals, ...work } = caseOf(`run${submitted}`);
      submitted += goals.length;
      orders.push(...work.orders);
      await Promise.all(goals.map((goal) => see(goal)));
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

  const calm = runs.filter(({ goal = "" }) => isCalm(goal));
  const unfinished = runs.filter(({ status }) => status !== "succeeded");
  const evidence = runs
    .flatMap(({ steps, replaced_steps = [] }) => [...steps, ...replaced_steps])
    .flatMap(({ history }) => history.flatMap(({ result }) => result?.evidence ?? []));
  // Its `confirm` had looked, and the bank had said truly that the order was still open.
  const wasOnItsWay = ({ message }) => message.includes(" is open");
  const wrongFiles = [];
  for (const { run_id, folder } of workspaces) {
    if (unfinished.some((run) => run.run_id === run_id)) continue;
    await persistently(() => client.apply(run_id));
    const files = findWrongFiles(folder);
    if (files) wrongFiles.push({ run_id, files });
  }
  const broken = {
    lost_or_stuck: unfinished.map(({ run_id, status, tasks, requests }) => ({
      run_id,
      status,
      tasks,
      requests,
    })),
    repeated: orders.filter((order) => timesPaid(order) > 1),
    skipped: orders.filter((order) => timesPaid(order) === 0),
    wrong_files: wrongFiles,
    asked_though_confirmable: askedThoughMade.filter((request) => !wasOnItsWay(request)),
    set_aside: (await persistently(() => client.deadLetters())).filter(
      ({ service }) => service === "orchestrator",
    ),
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
    writes_held_up: network?.heldUp,
    answers,
    runs_made: runs.length,
    runs_with_workspaces: workspaces.length,
    orders: orders.length,
    requests: Object.values(answers).reduce((sum, count) => sum + count, 0),
    calm_runs: calm.length,
    // A review comes from the critic's rejections, which calm runs get too.
    write_requests_in_calm_runs: calm.flatMap((run) => run.answers).filter(({ kind }) => kind !== "review")
      .length,
    settled_by_confirm: evidence.filter((line) => line.includes("The write was made. Its own reply")).length,
    landed_between_confirm_and_request: askedThoughMade.filter(wasOnItsWay).length,
    ...counts,
  });

  expect(broken).toEqual({
    lost_or_stuck: [],
    repeated: [],
    skipped: [],
    wrong_files: [],
    asked_though_confirmable: [],
    set_aside: [],
    crashed_by_itself: [],
  });
  expect(runs.length).toBeGreaterThanOrEqual(RUNS);
  if (network && FAULTS >= 10) expect(network.heldUp).toBeGreaterThan(0);
  expect(stack.model.refusals).toEqual([]);
});
