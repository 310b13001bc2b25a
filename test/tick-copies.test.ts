import { readMessages, sendJson, subjects } from "@tercet/bus";
import { expect, test } from "vitest";
import { onCommand } from "../services/orchestrator/src/messages/commands.ts";
import { MemoryBus } from "./support/memory-bus.ts";

test("a tick is applied only once the copies that were queued before it have gone", async () => {
  const bus = new MemoryBus().connect();
  const subject = subjects.command("tick", "orchestrator");
  for (const run_id of ["a", "b", "a"])
    await sendJson(bus, subject, { run_id, due_at: "2020-01-01T00:00:00.000Z" }, { owner: run_id });
  const [first, other, copy] = await readMessages(bus, subject);
  const applied = [];
  const deps = { bus, policy: { access: new Map() }, runs: { apply: async (runId) => applied.push(runId) } };

  for (const message of [copy, other, first]) await onCommand(message, deps);
  expect(applied).toEqual(["b", "a"]);

  await bus.remove(subject, first.sequence);
  await onCommand(copy, deps);
  expect(applied).toEqual(["b", "a", "a"]);
});
