import { FORMAT_HEADERS, loadRun } from "@tercet/bus";
import { loadOrchestratorConfig } from "@tercet/config";
import { createHandlers, Runs } from "@tercet/orchestrator";
import { quietContext } from "@tercet/runtime";
import { expect, test } from "vitest";
import { MemoryBus } from "./support/memory-bus.ts";

// The orders of events that a real server cannot be made to give on demand.

function orchestratorInMemory() {
  const memory = new MemoryBus();
  const bus = memory.connect();
  const config = loadOrchestratorConfig({ folder: ".", sections: {} }, {});
  const context = quietContext(bus, new AbortController().signal);
  const handlers = createHandlers(context, config, {
    runs: new Runs(context, { webhooks: config.webhooks }),
  });
  function queue(subject, value) {
    memory.store(subject, Buffer.from(JSON.stringify(value)), { headers: FORMAT_HEADERS });
    return { ...memory.on(subject).at(-1), deliveries: 1, mayHaveLostLease: () => false };
  }
  const resultsOf = (name) => memory.on(`results.${name}.*`).map(({ body }) => JSON.parse(body));
  return { bus, handlers, queue, resultsOf };
}

test("a goal that is set aside has a result, even if its id is another's", async () => {
  const { handlers, queue, resultsOf } = orchestratorInMemory();
  const goal = { run_id: "r", goal: "Go" };
  await handlers.goals.handle(queue("goals.rival", goal));
  const message = queue("goals.app", goal);
  await handlers.goals.onDeadLetter(message, "It kept crashing.");
  expect(resultsOf("app")).toMatchObject([
    {
      status: "failed",
      requested_run_id: "r",
      goal_sequence: message.sequence,
      reason: expect.stringContaining("set aside"),
    },
  ]);
  expect(resultsOf("rival")).toEqual([]);
});

test("a cancel for a queued goal does not reach another's run that takes the id meanwhile", async () => {
  const { bus, handlers, queue } = orchestratorInMemory();
  const replies = [];
  await bus.listen("replies.app.*", ({ body }) => replies.push(JSON.parse(body)));
  queue("goals.app", { run_id: "r", goal: "Mine" });
  const { readNext } = bus;
  bus.readNext = async (subject, after) => {
    const found = await readNext(subject, after);
    if (subject !== "goals") return found;
    bus.readNext = readNext;
    await handlers.goals.handle(queue("goals.rival", { run_id: "r", goal: "Theirs" }));
    return found;
  };
  await handlers["commands.*.*"].handle(queue("commands.own_cancel.app", { command_id: "c", run_id: "r" }));
  expect(replies).toEqual([{ command_id: "c", status: "refused", reason: "app has no run r." }]);
  expect((await loadRun(bus, "r")).run).toMatchObject({ submitter: "rival", command_ids: [] });
});
