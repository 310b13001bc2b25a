import { connectBus, NO_RUN } from "@tercet/bus";
import { expect, onTestFinished, test } from "vitest";
import { updateRunIndex } from "../../services/orchestrator/src/markers/run-index.ts";
import { appendToLog } from "../../services/orchestrator/src/runs/run-log.ts";
import { openBrowser } from "../support/browser.ts";
import { startGateway } from "../support/gateway.ts";
import { startNatsProcess } from "../support/nats.ts";
import { callStep, goalOf, modelStep } from "../support/script.ts";
import { startStack } from "../support/stack.ts";

const RUNS = Number(process.env.TEST_RUNS ?? 100_000);
const ROUNDS = 21;
const OPENINGS = 3;
const WRITERS = 64;

async function timed(act) {
  const started = performance.now();
  await act();
  return Math.round(performance.now() - started);
}

async function startAll() {
  const nats = await startNatsProcess();
  const stack = await startStack({ nats, config: { blueprints: { default: { final_review: false } } } });
  onTestFinished(() => stack.stop().then(nats.stop));
  return stack;
}

/** A real run's log under other ids, written as an orchestrator writes it. */
async function copy(bus, log, run_id) {
  let known = NO_RUN;
  for (const entry of JSON.parse(log.replaceAll("the-original", run_id))) {
    const appended = await appendToLog(bus, run_id, known, entry);
    await updateRunIndex(bus, known.run, appended.run);
    known = appended;
  }
}

test(`the first page of ${RUNS} runs`, async () => {
  const stack = await startAll();
  const logOf = async (name, goal) => {
    await stack.run({ ...goal, run_id: name });
    return JSON.stringify(await stack.client.events(name)).replaceAll(name, "the-original");
  };
  const succeeded = await logOf("a-success", goalOf(modelStep("only")));
  const waiting = await logOf("a-wait", goalOf(callStep("erase", "ledger__erase", { key: "k" })));
  const failed = await logOf("a-failure", { goal: "Do it", blueprint: "absent" });
  const bus = await connectBus(stack.env, { name: "bench" });
  onTestFinished(() => bus.close());
  let next = 0;
  const write = async () => {
    for (let n = next++; n < RUNS; n = next++)
      await copy(bus, n % 10 === 0 ? waiting : n % 100 === 1 ? failed : succeeded, `run-${n}`);
  };
  await Promise.all(Array.from({ length: WRITERS }, write));

  const gateway = await startGateway(stack);
  const figures = {};
  for (const path of [
    "/runs",
    "/runs?status=succeeded",
    "/runs?status=failed",
    "/runs?status=waiting",
    "/runs?status=partial",
    "/runs?status=running",
    "/runs?blueprint=default",
    "/runs?q=done",
    "/runs?q=nowhere",
    `/runs/run-${RUNS / 2 + 2}`,
  ]) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++)
      times.push(await timed(async () => expect((await gateway.get(path)).status).toBe(200)));
    figures[path] = {
      first_ms: times[0],
      median_ms: times.toSorted((a, b) => a - b)[ROUNDS >> 1],
      rows: (await gateway.get(path)).body.runs?.length,
    };
  }
  console.table(figures);
});

test("a run of 500 steps in Chromium", async (context) => {
  const [stack, { page }] = await Promise.all([startAll(), openBrowser(context)]);
  const gateway = await startGateway(stack);
  await page.addInitScript(() => {
    window.pauses = [];
    new PerformanceObserver((list) =>
      window.pauses.push(...list.getEntries().map(({ duration }) => Math.round(duration))),
    ).observe({ entryTypes: ["longtask"] });
  });
  const shapes = {
    chain: (n) => (n > 0 ? [n - 1] : []),
    "fan out and in": (n, size) =>
      n === size - 1 ? Array.from({ length: n }, (_, other) => other) : n > 0 ? [0] : [],
    "layers of 10": (n) => (n < 10 ? [] : [n - 10, n - 10 - (n % 10) + ((n + 3) % 10)]),
  };

  async function watchRunOf(size, before) {
    const steps = Array.from({ length: size }, (_, n) =>
      callStep(
        `s${n}`,
        "ledger__look",
        { key: `k${n}` },
        { depends_on: before(n, size).map((other) => `s${other}`) },
      ),
    );
    const address = gateway.linkTo(`/runs/${await stack.client.submit(goalOf(...steps))}`);
    await page.goto(address);
    await page.locator("main header .badge.good").waitFor({ timeout: 300_000 });
    return address;
  }

  /** From asking a new gateway for the page, until the page has drawn every step. */
  async function timeOpening(address, size) {
    const fresh = await startGateway(stack);
    await page.goto(address.replace(gateway.url, fresh.url), { waitUntil: "commit" });
    const drawn = await page.waitForFunction(
      (count) =>
        document.querySelectorAll(".step-row").length === count &&
        new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))),
      size,
    );
    return Math.round(await drawn.jsonValue());
  }

  const figures = {};
  for (const [shape, before] of Object.entries(shapes)) {
    const addresses = { 50: await watchRunOf(50, before), 500: await watchRunOf(500, before) };
    const live_longest_pause_ms = Math.max(0, ...(await page.evaluate(() => window.pauses)));
    const times = { 50: [], 500: [] };
    for (let round = 0; round < OPENINGS; round++)
      for (const size of [50, 500]) times[size].push(await timeOpening(addresses[size], size));
    const [open_50_ms, open_500_ms] = Object.values(times).map(
      (all) => all.sort((a, b) => a - b)[OPENINGS >> 1],
    );
    const open_step_ms = await timed(async () => {
      await page.locator(".step-row").nth(250).click();
      await page.locator(".call").waitFor();
    });
    const ratio = Number((open_500_ms / open_50_ms).toFixed(2));
    figures[shape] = { open_50_ms, open_500_ms, ratio, open_step_ms, live_longest_pause_ms };
  }
  console.table(figures);
}, 900_000);
