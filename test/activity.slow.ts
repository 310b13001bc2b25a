import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectBus, loadRun, readLog } from "@tercet/bus";
import { ActivityReader } from "@tercet/client/internal";
import { foldLog, runViewOf, withLiveUsage } from "@tercet/run";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "./support/files.ts";
import { afterCalling, callStep, goalOf, modelStep } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({ config: { blueprints: { default: { limits: { max_parallel_steps: 40 } } } } });

async function connectAsGateway() {
  const bus = await connectBus(stack.envOf("gateway"), { name: "test" });
  onTestFinished(() => bus.close());
  return bus;
}

test("each state of a run, with journals that are ahead of it, counts every task's usage once", async () => {
  const calls = ["look", "pay", "look", "pay"].map((tool, n) => [`ledger__${tool}`, { key: `once-${n}` }]);
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  const { run_id, status } = await stack.run("Pay twice");
  expect(status).toBe("succeeded");
  const bus = await connectAsGateway();
  const log = await readLog(bus, run_id);
  const heard = [];
  const reader = new ActivityReader(bus, { onCall: ({ call }) => heard.push(call) });

  // One task is open at a time, and its report is already in its journal.
  for (let length = 1; length < log.length; length++) {
    const [state, next] = [foldLog(log.slice(0, length)), foldLog(log.slice(0, length + 1))];
    const [activity] = await Promise.all([reader.read(state), reader.read(state)]);
    const [live, logged] = [withLiveUsage(runViewOf(state), activity), runViewOf(next)];
    expect(activity.tasks.map(({ state }) => state)).toEqual(["reported"]);
    expect([live.usage, live.usage_by_role]).toEqual([logged.usage, logged.usage_by_role]);
    if (state.steps.length > 0) expect(live.steps[0].usage_by_role).toEqual(logged.steps[0].usage_by_role);
  }
  expect(heard).toEqual(calls.map(([tool, args]) => `${tool} ${JSON.stringify(args)}`));
});

test("with many open tasks, a read that finds nothing new is one request", async () => {
  const hold_until = join(folderWith(), "released");
  const each = callStep(
    "each",
    "ledger__look",
    { key: { $from: "/item" }, hold_until },
    { for_each: "/input" },
  );
  const input = Array.from({ length: 40 }, (_, n) => `k${n}`);
  const runId = await stack.client.submit({ ...goalOf(each), input });
  await expect.poll(() => stack.ledger("k0").length).toBe(1);
  const bus = await connectAsGateway();
  const { run } = await loadRun(bus, runId);
  expect(run.awaited_tasks).toHaveLength(40);
  const heard = [];
  const reader = new ActivityReader(bus, { onCall: ({ task_id }) => heard.push(task_id) });
  const [readNext, readStreamState] = ["readNext", "readStreamState"].map((method) => vi.spyOn(bus, method));
  const countRequestsOfRead = async () => {
    for (const spy of [readNext, readStreamState]) spy.mockClear();
    await reader.read(run);
    return readNext.mock.calls.length + readStreamState.mock.calls.length;
  };
  expect(await countRequestsOfRead()).toBeGreaterThan(40);
  await expect.poll(countRequestsOfRead).toBe(1);

  writeFileSync(hold_until, "");
  await stack.client.wait(runId);
  expect((await reader.read(run)).tasks.map(({ state }) => state)).toEqual(input.map(() => "reported"));
  expect(heard.toSorted()).toEqual(run.awaited_tasks.map(({ task_id }) => task_id).toSorted());
});

test("a task that no worker takes has waited since it was issued", async () => {
  await stack.latest("critic").stop();
  const runId = await stack.client.submit(goalOf(modelStep("a")));
  const bus = await connectAsGateway();
  await expect.poll(async () => (await loadRun(bus, runId)).run?.awaited_tasks[0]?.kind).toBe("critique");
  const { tasks } = await new ActivityReader(bus).read((await loadRun(bus, runId)).run);
  const { at } = (await readLog(bus, runId)).at(-1);
  expect(tasks).toMatchObject([{ role: "critic", state: "waiting_for_worker", since: at }]);
});
