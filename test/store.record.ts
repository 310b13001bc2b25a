import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { NEWEST_FORMAT_VERSION } from "@tercet/contracts";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
import {
  afterCalling,
  callStep,
  descriptionIn,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  questionOf,
  verdictOf,
} from "./support/script.ts";
import { waitStep } from "./support/steering.ts";
import { STORED_LESSON, startOnStore, storeFixture } from "./support/stored-runs.ts";

const fixture = storeFixture(NEWEST_FORMAT_VERSION);
const forever = () => new Promise(() => {});

// Record it with the oldest nats-server that Tercet supports, which may not open a newer server's store.
// A format's store is made once. To make it again would hide the very break that it is there to show.
test.skipIf(existsSync(fixture))("records the store that store.test.ts opens", async () => {
  const storeDir = folderWith();
  const stack = await startOnStore(storeDir);
  const ends = async (status, run_id, goal, options) => {
    await stack.client.submit({ ...goal, run_id }, options);
    expect((await stack.client.wait(run_id)).status).toBe(status);
  };
  const paying = (request) => afterCalling(request, ["ledger__pay", { key: descriptionIn(request) }]);

  stack.script({
    planner: () => planOf(draftStep("first"), draftStep("second", { depends_on: ["first"] })),
    executor: paying,
    critic: (request) => verdictOf(request, stack.requestsTo("critic").length === 1 ? "retry" : "accept"),
  });
  await ends("succeeded", "finished", { goal: "Pay twice" });
  await ends("succeeded", "large", goalOf(callStep("big", "ledger__look", { key: "big", pad: 300_000 })));
  const write = callStep("edit", "workspace__write", { path: "a.txt", content: "new\n" });
  const workspace = folderWith({ "a.txt": "old\n" });
  await ends("succeeded", "files", { ...goalOf(write), blueprint: "files" }, { workspace });

  stack.script({
    executor: (request) => afterCalling(request, ["ledger__look", { key: "order" }]),
    critic: (request) => (sectionOf(request, "earlier_feedback") ? undefined : verdictOf(request, "retry")),
    teacher: () => ({ answer: { lessons: [STORED_LESSON] } }),
  });
  await ends("succeeded", "learned", {
    goal: "Refund the late kettle orders",
    blueprint: "learning",
    scope: "shop",
  });
  await expect.poll(async () => (await stack.client.memory()).length).toBe(2);
  await (await stack.plain.jetstreamManager()).streams.update("tercet_memory", { max_age: 0 });
  await stack.client.wait(await stack.client.fire("leap"));

  const afterWait = callStep("pay", "ledger__pay", { key: { $from: "/steps/scan/key" } });
  for (const [run_id, ...steps] of [
    ["signalled", waitStep("scan", { signal: "scanned", timeout: "36500d" }), afterWait],
    ["timed", waitStep("pause", { for: "36500d" })],
  ]) {
    await stack.client.submit({ ...goalOf(...steps), run_id });
  }
  await expect.poll(async () => (await stack.client.status()).open_waits).toBe(2);

  const gated = callStep("gated", "ledger__erase", { key: "cancelled" }, { depends_on: ["paid"] });
  await ends("waiting", "cancelled", goalOf(callStep("paid", "ledger__pay", { key: "once" }), gated));
  await stack.client.cancel("cancelled");
  // Its retry is stored too, and is cancelled in its turn.
  const retry = await stack.client.wait(await stack.client.retry("cancelled"));
  await stack.client.cancel(retry.run_id);
  await ends("failed", "refused", { goal: "Do it", blueprint: "unknown" });

  stack.script({
    planner: () => questionOf("Which order?"),
    executor: (request) => afterCalling(request, ["ledger__erase", { key: "approved" }]),
  });
  await ends("waiting", "approval", goalOf(modelStep("erase")));
  await ends("waiting", "question", { goal: "Refund it" });

  stack.script({ executor: (request) => (exchangesOf(request).length === 0 ? paying(request) : forever()) });
  const steps = [modelStep("begun"), modelStep("next", { depends_on: ["begun"] })];
  await stack.client.submit({ ...goalOf(...steps), run_id: "running" });
  await expect.poll(() => stack.requestsTo("executor").length).toBe(2);
  await stack.latest("executor").stop("SIGKILL");
  await stack.stopServices();
  await stack.client.submit({
    ...goalOf(callStep("late", "ledger__pay", { key: "queued" })),
    run_id: "queued",
  });

  await stack.stop();
  execFileSync("tar", ["-czf", fixture, "-C", storeDir, "."]);
});
