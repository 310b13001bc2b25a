import { Json } from "@tercet/base";
import { openMessage, sendJson, subjects } from "@tercet/bus";
import { Blueprint } from "@tercet/contracts";
import { expect, onTestFinished, test, vi } from "vitest";
import { MemoryBus } from "../../../../test/support/memory-bus.ts";
import { sendRetry } from "./run-commands.ts";

test("a retry stops waiting if the new run is named and then does not start", async () => {
  const bus = new MemoryBus().connect();
  const log = (event) =>
    sendJson(
      bus,
      subjects.events("old"),
      { at: new Date().toISOString(), events: [event] },
      { owner: "old" },
    );
  await log({
    type: "run_started",
    run_id: "old",
    goal: { goal: "Go" },
    goal_hash: "h",
    goal_sequence: 1,
    blueprint: Blueprint.parse({}),
    prices: {},
    trace: { trace_id: "t", span_id: "s", sampled: false },
  });
  await log({ type: "run_ended", status: "failed", output: {} });
  const limits = [];
  const timeout = vi.spyOn(AbortSignal, "timeout").mockImplementation(() => {
    limits.push(new AbortController());
    return limits.at(-1).signal;
  });
  onTestFinished(() => timeout.mockRestore());

  const retrying = sendRetry({ bus, principal: "p" }, "old", {}).catch(String);
  const readCommand = () => bus.readNext(subjects.command("retry", "p"), 0);
  await expect.poll(readCommand, { timeout: 5_000 }).toBeDefined();
  const { command_id } = await openMessage(bus, await readCommand(), Json);
  await log({ type: "run_retried", command_id, principal: "p", run_id: "new" });
  await expect.poll(() => limits, { timeout: 5_000 }).toHaveLength(2);
  limits[1].abort();
  expect(await retrying).toContain("Run new has not started yet");
});
