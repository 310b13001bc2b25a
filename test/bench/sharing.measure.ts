import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { folderWith } from "../support/files.ts";
import { callStep, goalOf, modelStep } from "../support/script.ts";
import {
  batchGoal,
  lookGoal,
  memoryMb,
  newLatch,
  stackForOneTest,
  storedBytes,
  submitAll,
  untilIdle,
} from "../support/sharing.ts";
import { SERVICES } from "../support/stack.ts";

// Each measure has a stack of its own, with one worker of each role and the default settings.

const LONG = 1_800_000;
const print = (title, rows) => {
  console.log(`\n${title}`);
  console.table(rows);
};
const secondsSince = (startedMs) => Math.round((performance.now() - startedMs) / 100) / 10;
const peaksOf = (stack) =>
  Object.fromEntries(SERVICES.map((name) => [`${name} MB`, memoryMb(stack.latest(name), "VmHWM")]));
const cpuMsOf = ({ child: { pid } }) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, thread) => sum + Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`), 10) / 1e6,
    0,
  );
const untilCalls = (stack, count) =>
  expect.poll(() => stack.ledger().length, { timeout: LONG, interval: 500 }).toBeGreaterThanOrEqual(count);

test(
  "stuck runs",
  async () => {
    const rows = {};
    for (const [cause, count] of [
      ["429", 16],
      ["silence", 16],
      ["a slow tool", 16],
      ["429", 500],
    ]) {
      const stack = await stackForOneTest({ env: { TERCET_GRACE_MS: "0" } });
      const never = (_request, signal) => setTimeout(LONG, undefined, { signal }).catch(() => undefined);
      stack.script({ executor: cause === "429" ? () => ({ status: 429, retry_after_s: 30 }) : never });
      const stuck =
        cause === "a slow tool"
          ? goalOf(callStep("a", "ledger__pay", { key: "k", hold_until: newLatch().path }))
          : goalOf(modelStep("a"));
      await submitAll(stack.client, Array(count).fill(stuck));
      await expect.poll(() => stack.model.requests.length + stack.ledger().length).toBeGreaterThan(0);
      await setTimeout(1_000);

      const startedMs = performance.now();
      const others = await Promise.all(
        Array.from({ length: 10 }, (_, n) => stack.run(lookGoal(`other-${n}`))),
      );
      const row = {
        "others finished": others.filter(({ status }) => status === "succeeded").length,
        seconds: secondsSince(startedMs),
      };
      // Long enough for silence to count as a stall, and for the executor to announce that.
      await setTimeout(cause === "silence" ? 21_000 : 6_000);
      rows[`${count} wait on ${cause}`] = {
        ...row,
        "executor demand": (await stack.client.status()).roles.executor.demand,
      };
      await stack.stopServices();
    }
    print("Ten other runs, beside stuck ones", rows);
  },
  LONG,
);

test(
  "a burst",
  async () => {
    const [goals, steps] = [5_000, 4];
    const stack = await stackForOneTest({ toolDelayMs: 100, services: ["planner", "executor", "critic"] });
    await submitAll(
      stack.client,
      Array.from({ length: goals }, (_, n) => lookGoal(`bulk-${n}`, {}, steps)),
    );
    const startedMs = performance.now();
    await stack.serve("orchestrator");
    await expect
      .poll(async () => (await stack.client.summaries({ status: "succeeded", limit: 1 })).length, {
        timeout: LONG,
        interval: 100,
      })
      .toBe(1);
    const callsAtFirstEnding = stack.ledger().length;

    async function sendUrgentGoal(name) {
      const { queued_runs, roles } = await stack.client.status();
      const urgentId = await stack.client.submit({ ...lookGoal(name), priority: "high" });
      const before = stack.ledger().length;
      await stack.client.wait(urgentId);
      return {
        "goals not yet read": roles.orchestrator.queued,
        "runs queued": queued_runs,
        "calls before its own": stack.ledger().findIndex(({ key }) => key === name) - before,
      };
    }
    await untilCalls(stack, 2_000);
    // Goals are read in order, so the first of these may be behind some whose priority is not yet known.
    print("A goal of high priority, during the burst", {
      "after 2,000 calls": await sendUrgentGoal("urgent"),
      "once that has ended": await sendUrgentGoal("urgent-too"),
    });
    await untilIdle(stack, LONG);
    print(`${goals} goals of ${steps} calls of 100 ms`, {
      burst: {
        "% of calls at the first ending": (100 * callsAtFirstEnding) / (goals * steps),
        seconds: secondsSince(startedMs),
        "orchestrator MB": memoryMb(stack.latest("orchestrator"), "VmHWM"),
      },
    });
  },
  LONG,
);

test(
  "a small scope",
  async () => {
    const stack = await stackForOneTest({ toolDelayMs: 1_000 });
    const timeOfSmallRun = async (scope) => {
      const startedMs = performance.now();
      await stack.run({ ...lookGoal("small"), scope });
      return secondsSince(startedMs);
    };
    const alone = await timeOfSmallRun("globex");
    await submitAll(
      stack.client,
      Array.from({ length: 220 }, (_, n) => ({ ...lookGoal(`bulk-${n}`, {}, 4), scope: "acme/bulk" })),
    );
    await untilCalls(stack, 32);
    const seconds = {
      alone,
      "another team": await timeOfSmallRun("globex"),
      "the same team": await timeOfSmallRun("acme/small"),
    };
    print("One call of 1 s, behind another scope's 220 goals", { seconds });
  },
  LONG,
);

test(
  "large batches",
  async () => {
    const rows = {};
    for (const count of [500, 2_000, 10_000]) {
      const stack = await stackForOneTest();
      const orchestrator = stack.latest("orchestrator");
      const startedMs = performance.now();
      const runId = await stack.client.submit(batchGoal("order", count));
      const row = {};
      for (const percent of [25, 50, 95]) {
        await untilCalls(stack, (count * percent) / 100);
        row[`MB at ${percent}%`] = memoryMb(orchestrator);
      }
      await untilIdle(stack, LONG);
      const { status } = await stack.client.result(runId);
      rows[count] = {
        status,
        seconds: secondsSince(startedMs),
        "CPU ms/item": Math.round((10 * cpuMsOf(orchestrator)) / count) / 10,
        ...row,
        "peak MB": memoryMb(orchestrator, "VmHWM"),
      };
      await stack.stopServices();
    }
    print("A batch of writes from a tool's list, and the orchestrator's CPU and memory", rows);
  },
  LONG,
);

test(
  "approving one item",
  async () => {
    const stack = await stackForOneTest();
    const orchestrator = stack.latest("orchestrator");
    async function cpuMsPerApproval(count, name) {
      const { run_id, requests } = await stack.run(batchGoal(name, count, { tool: "ledger__erase" }));
      expect(requests).toHaveLength(count);
      const approved = requests.slice(0, 45);
      await untilIdle(stack);
      // The work that raising the requests left behind is not part of an approval. Their markers are checked within 10 s.
      await setTimeout(11_000);
      const before = cpuMsOf(orchestrator);
      for (const { id } of approved) {
        await stack.client.answer(run_id, "approve", { request: id });
        await setTimeout(50);
      }
      await untilIdle(stack);
      const cpuMs = (cpuMsOf(orchestrator) - before) / approved.length;
      await stack.client.cancel(run_id);
      return cpuMs;
    }
    const rounds = [];
    for (let round = 0; round < 7; round++)
      rounds.push([await cpuMsPerApproval(50, `few${round}`), await cpuMsPerApproval(500, `many${round}`)]);
    const [few, many] = [0, 1].map(
      (column) =>
        rounds
          .slice(2)
          .map((round) => round[column])
          .sort((a, b) => a - b)[2],
    );
    print("The orchestrator's CPU for one approval, until its item is accepted", {
      ms: {
        "of 50": Number(few.toFixed(1)),
        "of 500": Number(many.toFixed(1)),
        ratio: Number((many / few).toFixed(2)),
      },
    });
  },
  LONG,
);

test(
  "large results",
  async () => {
    const rows = {};
    for (const count of [25, 70]) {
      const stack = await stackForOneTest();
      const runId = await stack.client.submit(
        batchGoal("export", count, { tool: "ledger__look", args: { pad: 8_000_000 } }),
      );
      await untilCalls(stack, count);
      await untilIdle(stack, LONG);
      const [{ run_id, status }] = await stack.client.summaries();
      expect(run_id).toBe(runId);
      rows[count] = { status, "stored MB": Math.round((await storedBytes(stack)) / 1e6), ...peaksOf(stack) };
      await stack.stopServices();
    }
    print("A batch of results of 8 MB, and each service's peak memory", rows);
  },
  LONG,
);

test(
  "kills while blobs are written",
  async () => {
    const stack = await stackForOneTest({ config: { retention: "5s" }, env: { TERCET_LEASE_MS: "1000" } });
    const { streams } = await stack.plain.jetstreamManager();
    const countStored = async () => (await streams.info("OBJ_tercet_blobs")).state.messages;
    const kills = 5;
    for (let n = 0; n < kills; n++) {
      const chunks = stack.plain.subscribe("$O.tercet_blobs.C.>", { max: 3 });
      await stack.plain.flush();
      const runId = await stack.client.submit(lookGoal(`export-${n}`, { pad: 8_000_000 }));
      for await (const _ of chunks);
      await stack.latest("executor").stop("SIGKILL");
      await stack.serve("executor");
      await stack.client.wait(runId);
    }
    const startedMs = performance.now();
    await expect.poll(countStored, { timeout: 120_000, interval: 500 }).toBe(0);
    print("Kills while a blob is written, with a retention of 5 s", {
      [`${kills} kills`]: { "chunks left": await countStored(), "after seconds": secondsSince(startedMs) },
    });
  },
  LONG,
);

test(
  "workspace copies",
  async () => {
    const disk = folderWith();
    const stack = await stackForOneTest({ config: { workspace: { shell: true } }, env: { TMPDIR: disk } });
    const workspace = folderWith(
      Object.fromEntries(
        Array.from({ length: 20 }, (_, n) => [`data-${n}`, randomBytes(500_000).toString("hex")]),
      ),
    );
    const criteria = [{ name: "exists", type: "command", expected: "test -e note" }];
    const goal = goalOf(callStep("a", "workspace__write", { path: "note", content: "Done" }, { criteria }));
    const diskMb = () => Math.round(Number.parseInt(execFileSync("du", ["-sk", disk]), 10) / 1_024);
    for (let n = 0; n < 10; n++)
      expect((await stack.client.wait(await stack.client.submit(goal, { workspace }))).status).toBe(
        "succeeded",
      );
    await setTimeout(2_000);
    print("Ten runs on a workspace of 20 MB", {
      "2 s after the last": { "MB on the workers' disk": diskMb() },
    });
  },
  LONG,
);
