import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { sha256 } from "@tercet/base";
import { NEWEST_FORMAT_VERSION } from "@tercet/contracts";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { afterCalling, descriptionIn, done } from "./support/script.ts";
import { SERVICES, statuses } from "./support/stack.ts";
import { STORED_LESSON, startOnStore, storeFixture } from "./support/stored-runs.ts";

// Every release must pass these, on the fixture as it was first committed.

test("the format that is written today has a fixture", () => {
  expect(existsSync(storeFixture(NEWEST_FORMAT_VERSION))).toBe(true);
});

const HASHES = {
  1: "8288218d83db08be19fed560c813a0ad6efbebb13129d85e76e0608139355405",
  2: "0e73e1a406476fb7870f223b1784daafe7a14485bd8ca6b2810181086b01c43f",
};

describe.each([1, 2])("a store of format %i", (format) => {
  const stack = {};
  beforeAll(async () => {
    const storeDir = folderWith();
    execFileSync("tar", ["-xzf", storeFixture(format), "-C", storeDir]);
    Object.assign(stack, await startOnStore(storeDir, { services: [], hasMemory: format > 1 }));
  });
  afterAll(() => stack.stop());

  test("is the one that was first committed", () => {
    expect(sha256(readFileSync(storeFixture(format)))).toBe(HASHES[format]);
  });

  test("is read whole, with no service up", async () => {
    const { client } = stack;
    const retry = await client.show((await client.show("cancelled")).retried_as);
    expect(retry.steps[0]).toMatchObject({ status: "accepted", history: [{ run_id: "cancelled" }] });
    expect(await stack.admin.deadLetters()).toMatchObject([{ run_id: "refused" }]);
    const unscheduled = (await client.list()).filter(({ schedule }) => !schedule);
    expect(Object.fromEntries(unscheduled.map(({ run_id, status }) => [run_id, status]))).toEqual({
      finished: "succeeded",
      large: "succeeded",
      files: "succeeded",
      cancelled: "cancelled",
      [retry.run_id]: "cancelled",
      refused: "failed",
      approval: "waiting",
      question: "waiting",
      queued: "queued",
      running: "running",
      ...(format > 1 && { learned: "succeeded", signalled: "sleeping", timed: "sleeping" }),
    });
    const { steps } = await client.show("finished");
    expect(steps.map(({ history }) => history.map(({ verdict }) => verdict.verdict))).toEqual([
      ["retry", "accept"],
      ["accept"],
    ]);
    expect((await stack.cli(["show", "finished", "--full"])).stdout).toContain("pay Do second done");
    expect((await client.show("large")).steps[0].output).toBe(`look big done${"x".repeat(300_000)}`);
    expect(String(Buffer.from((await client.diff("files")).patch))).toContain("-old\n+new\n");
    expect(await client.inbox()).toMatchObject([
      { run_id: "approval", kind: "approval" },
      { run_id: "question", kind: "clarification" },
    ]);
  });

  test("carries on every unfinished run, and repeats no write", async () => {
    const { client } = stack;
    stack.script({
      executor: (request) =>
        descriptionIn(request) === "Do only"
          ? done("Refunded")
          : afterCalling(request, ["ledger__pay", { key: descriptionIn(request) }]),
    });
    await Promise.all(SERVICES.map((service) => stack.serve(service)));

    expect(statuses(await client.wait("running"))).toEqual({ begun: "accepted", next: "accepted" });
    const resumed = stack.requestsTo("executor").find((request) => descriptionIn(request) === "Do begun");
    expect(exchangesOf(resumed)).toMatchObject([{ tool: "ledger__pay" }]);

    const retried = await client.wait(await client.retry((await client.show("cancelled")).retried_as));
    const ended = [
      await client.wait("queued"),
      await stack.answer({ run_id: "approval" }, "approve"),
      await stack.answer({ run_id: "question" }, "reply", { text: "B-2001" }),
      await stack.answer(retried, "approve"),
    ];
    expect(ended.map(({ status }) => status)).toEqual(Array(4).fill("succeeded"));
    expect(
      stack
        .ledger()
        .map(({ key }) => key)
        .sort(),
    ).toEqual(["Do next", "approved", "cancelled", "queued"]);
    expect([(await stack.admin.deadLetters()).length, stack.model.refusals]).toEqual([1, []]);
  });

  test.skipIf(format === 1)("keeps its waits, its memory and its schedule's record", async () => {
    const { client } = stack;
    expect((await client.status()).open_waits).toBe(2);
    await client.signal("signalled", "scanned", { data: { key: "scan" } });
    expect([(await client.wait("signalled")).status, stack.ledger("scan").length]).toEqual(["succeeded", 1]);
    expect((await client.show("timed")).status).toBe("sleeping");

    stack.script();
    await stack.run({ goal: "Refund the late kettle orders", blueprint: "learning", scope: "shop" });
    const [planning] = stack.requestsTo("planner");
    expect([sectionOf(planning, "lessons"), sectionOf(planning, "playbooks").length]).toEqual([
      [STORED_LESSON],
      1,
    ]);

    const [{ firings }] = await client.schedules();
    expect(
      (await client.show(firings.at(-1).run_id)).started_at < (await client.show("timed")).started_at,
    ).toBe(true);
  });
});
