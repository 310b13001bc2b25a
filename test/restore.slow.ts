import { cpSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { BANK_RULES, openBank } from "./support/bank.ts";
import { folderWith } from "./support/files.ts";
import { makeKeys } from "./support/keys.ts";
import { restartableNats } from "./support/nats.ts";
import { callStep, goalOf } from "./support/script.ts";
import { startStack } from "./support/stack.ts";

test("after a restore, every unfinished run is held for a person, and no write is made twice", async () => {
  const bank = openBank();
  const keys = makeKeys();
  const config = { mcpServers: { bank: bank.server }, tools: BANK_RULES };
  const paying = (run_id, tool = "bank__pay") => ({
    ...goalOf(callStep("a", tool, { order: run_id })),
    run_id,
  });
  async function startOn(storeDir, services) {
    const nats = await (await restartableNats({ keys, storeDir })).start();
    const stack = await startStack({ nats, config, services });
    const stopping = [];
    const stop = () => {
      stopping[0] ??= stack.stop().then(nats.stop);
      return stopping[0];
    };
    onTestFinished(stop);
    return { ...stack, stop };
  }

  const [original, backup] = [folderWith(), folderWith()];
  const before = await startOn(original, ["orchestrator"]);
  const started = ["paid", "confirmable", "unpaid", "unwanted", "untouched"];
  for (const id of started)
    await before.client.submit(paying(id, id === "confirmable" ? "bank__checked_refund" : undefined));
  await expect.poll(async () => (await before.client.status()).roles.executor.queued).toBe(started.length);
  await before.stopServices();
  await before.client.submit(paying("queued"));
  await before.stop();
  cpSync(original, backup, { recursive: true });

  const later = await startOn(original, ["orchestrator", "critic"]);
  for (const id of ["unpaid", "untouched"]) await later.client.cancel(id);
  await later.serve("executor");
  for (const id of ["paid", "confirmable", "unwanted", "queued"]) await later.client.wait(id);
  expect(await later.cli(["hold"], { env: later.envOf("admin") })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("An executor is running"),
  });
  await later.stop();

  const restored = await startOn(backup, ["orchestrator"]);
  expect((await restored.cli(["hold"])).stderr).toContain("admin's key");
  for (const _ of ["first", "again"])
    expect((await restored.cli(["hold"], { env: restored.envOf("admin") })).stderr).toContain(
      "Held 6 unfinished runs",
    );
  await Promise.all(["executor", "critic"].map((service) => restored.serve(service)));
  expect((await restored.run(paying("new"))).status).toBe("succeeded");
  expect(await restored.client.inbox()).toMatchObject(Array(6).fill({ kind: "review", cause: "restored" }));
  expect(["unpaid", "untouched"].flatMap(bank.calls)).toEqual([]);

  const answer = async (run_id, choice) => (await restored.answer({ run_id }, choice)).status;
  expect([await answer("untouched", "accept"), await answer("unwanted", "fail")]).toEqual([
    "succeeded",
    "failed",
  ]);
  expect((await restored.cli(["answer", "retry", "--all", "--yes"])).stderr).toContain("Answered 4");
  expect((await restored.client.wait("confirmable")).status).toBe("succeeded");
  const again = await restored.run({ ...paying("confirmable", "bank__checked_refund"), run_id: "again" });
  expect(again.requests).toMatchObject([{ cause: "repeat" }]);
  const retried = await restored.client.retry("unwanted");
  for (const [id, choice] of [
    ["paid", "done"],
    ["queued", "done"],
    ["unpaid", "repeat"],
    [retried, "done"],
  ]) {
    expect((await restored.client.wait(id)).requests).toMatchObject([
      { kind: "unknown_outcome", message: expect.stringContaining("restored from a backup") },
    ]);
    expect(await answer(id, choice)).toBe("succeeded");
  }
  expect([...started, "queued"].map((order) => bank.payments(order).length)).toEqual(Array(6).fill(1));
});
