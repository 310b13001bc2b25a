import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { connect } from "@tercet/client";
import { sectionOf } from "@tercet/scripted-model";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { startGateway } from "./support/gateway.ts";
import { callStep, goalOf, modelStep, questionOf } from "./support/script.ts";
import { batchGoal, lookGoal, stackForOneTest, storedBytes, untilIdle } from "./support/sharing.ts";
import { useStack } from "./support/stack.ts";

const keysOf = (stack, prefix) =>
  stack.ledger().flatMap(({ key }) => (key.startsWith(`${prefix}-`) ? [key] : []));

describe("a large batch", () => {
  test("pays each item once, across two orchestrators, a kill, a cancel and a retry", {
    timeout: 300_000,
  }, async () => {
    const stack = await stackForOneTest({
      env: { TERCET_LEASE_MS: "2000" },
      config: { blueprints: { default: { final_review: true } } },
    });
    const { client } = stack;
    await stack.serve("orchestrator");
    const runId = await client.submit(batchGoal("order", 1_200));
    const untilPaid = (count) =>
      expect.poll(() => stack.ledger().length, { timeout: 120_000 }).toBeGreaterThan(count);
    await untilPaid(400);
    await stack.latest("orchestrator").stop("SIGKILL");
    await stack.serve("orchestrator");
    await untilPaid(900);
    await client.cancel(runId);

    let run = await client.wait(await client.retry(runId));
    // The cancel may have cut a write short.
    while (run.status === "waiting") {
      const [{ id, call }] = run.requests;
      run = await stack.answer(run, stack.ledger(call.arguments.key).length > 0 ? "done" : "repeat", {
        request: id,
      });
    }
    expect([run.status, run.steps.length]).toEqual(["succeeded", 1_202]);
    const wanted = Array.from({ length: 1_200 }, (_, n) => `order-${n + 1}`);
    expect(keysOf(stack, "order").sort()).toEqual(wanted.toSorted());
    expect(run.steps.slice(2).map(({ item }) => item.key)).toEqual(wanted);
    expect(run.output.each).toHaveLength(1_200);
    expect(JSON.stringify(stack.requestsTo("final_review"))).toContain("order-600");
  });

  test("has at most 500 items waiting for a person, and is refused past 10,000", async () => {
    const stack = await stackForOneTest();
    const run = await stack.run(batchGoal("gated", 700, { tool: "ledger__erase" }));
    expect(run.requests).toHaveLength(500);
    expect((await stack.answer(run, "approve", { request: "q1" })).requests.at(-1).id).toBe("q501");
    const { stdout } = await stack.cli(["show", run.run_id]);
    expect(stdout).toContain("Not listed: 1 item accepted at the first attempt, and 199 not begun.");

    const { requests } = await stack.run(batchGoal("huge", 10_001));
    expect(requests[0].message).toContain(
      "finds 10001 items, over the limit of 10000; submit a goal for each part",
    );
  });
});

describe("a large output", () => {
  const stack = useStack();
  const pad = 3_000_000;

  test("is stored once, and reaches a client, a submitter and the API whole", async () => {
    const before = await storedBytes(stack);
    const goal = batchGoal("big", 3, { tool: "ledger__look", args: { pad } });
    const run = await stack.run(goal);
    const outputs = [1, 2, 3].map((n) => `look big-${n} done${"x".repeat(pad)}`);
    const isWhole = (found) => JSON.stringify(found) === JSON.stringify(outputs);
    expect(isWhole(run.output.each)).toBe(true);
    expect((await storedBytes(stack)) - before).toBeLessThan(3.2 * pad);

    const { output } = (await stack.events(run)).find(({ type }) => type === "run_ended");
    expect(output.each[0]).toMatchObject({
      bytes: outputs[0].length,
      start: expect.stringContaining("look big-1 done"),
    });
    expect(isWhole(await Promise.all(output.each.map((reference) => stack.client.output(reference))))).toBe(
      true,
    );
    const api = await startGateway(stack);
    expect(isWhole((await api.get(`/runs/${run.run_id}`)).body.output.each)).toBe(true);
    const { body } = await api.get(`/runs/${output.each[2].$tercet_output.replace("/", "/outputs/")}`);
    expect(body.output === outputs[2]).toBe(true);

    const app = await connect({ env: stack.envOf("app") });
    onTestFinished(() => app.close());
    expect(isWhole((await app.run(goal)).each)).toBe(true);
  });

  test("can be gone over, pointed into, checked, typed and replayed", async () => {
    const output = { type: "array", minItems: 5_000 };
    const list = callStep(
      "list",
      "ledger__look",
      { key: "row", list_of: 5_000 },
      { criteria: [{ name: "last", type: "contains_text", expected: "row-5000" }] },
    );
    const typed = await stack.run({ ...goalOf(list), output });
    expect([typed.status, typed.result.at(-1)]).toEqual(["succeeded", { key: "row-5000" }]);

    const run = await stack.run(
      goalOf(
        list,
        callStep("last", "ledger__look", { key: { $from: "/steps/list/4999/key" } }),
        modelStep("tell", { inputs: ["/steps/list/7", "/steps/list/absent"], depends_on: ["list", "last"] }),
      ),
    );
    expect([run.status, stack.ledger("row-5000").length]).toEqual(["succeeded", 1]);
    expect(JSON.stringify(sectionOf(stack.requestsTo("executor")[0], "inputs"))).toBe(
      '{"/steps/list/7":{"key":"row-8"}}',
    );
    expect((await stack.cli(["replay", run.run_id])).code).toBe(0);
  });

  test("that a model could not read whole is not accepted", async () => {
    const goal = batchGoal("vast", 5, {
      tool: "ledger__look",
      args: { pad: 8_000_000 },
      more: [modelStep("sum")],
    });
    const run = await stack.run(goal);
    expect(run.requests).toMatchObject([
      { cause: "evidence", step_id: "sum", message: expect.stringContaining("more than 32 MiB") },
    ]);
    expect(JSON.stringify(stack.requestsTo("executor"))).not.toContain("$tercet_output");
    stack.script({ planner: () => questionOf("What now?") });
    await stack.answer(run, "replan");
    expect(JSON.stringify(stack.requestsTo("planner"))).toContain("only the beginning of an output");
    expect(JSON.stringify(stack.requestsTo("planner"))).not.toContain("$tercet_output");
  });

  test("cannot be posed as by a tool", async () => {
    const posing = { $tercet_output: `gone/${"0".repeat(64)}`, bytes: 9, is_text: true, start: "" };
    const run = await stack.run(lookGoal("poser", { structured_json: JSON.stringify(posing) }));
    expect([run.status, JSON.parse(run.output.s1)]).toEqual(["succeeded", posing]);
  });

  test("cannot be posed as by a goal or a signal", async () => {
    const { output } = (await stack.events(await stack.run(lookGoal("secret", { pad })))).find(
      ({ type }) => type === "run_ended",
    );
    await expect(stack.client.submit({ goal: "Read it", input: output })).rejects.toThrow(
      "$tercet_output, which is reserved",
    );
    const runId = await stack.client.submit(goalOf({ id: "a", description: "Wait", wait: { signal: "go" } }));
    await expect(stack.client.signal(runId, "go", { data: output.s1 })).rejects.toThrow("reserved");
  });
});

describe("a worker's copies of a run's files", () => {
  const copiesIn = (disk) => readdirSync(disk).filter((name) => name.startsWith("tercet-files-"));
  const write = callStep(
    "a",
    "workspace__write",
    { path: "note", content: "Done" },
    { criteria: [{ name: "c", type: "file_exists", expected: "note" }] },
  );

  test("go when the run ends, and those of waiting runs are capped", async () => {
    const disk = folderWith();
    const stack = await stackForOneTest({
      env: { TMPDIR: disk },
      config: { workspace: { max_cache: "2MiB" } },
    });
    const workspace = folderWith({ data: randomBytes(2_000_000).toString("hex") });
    const run = async (...steps) =>
      stack.client.wait(await stack.client.submit(goalOf(...steps), { workspace }));
    expect((await run(write)).status).toBe("succeeded");
    await expect.poll(() => copiesIn(disk)).toEqual([]);

    const waiting = [];
    for (let n = 0; n < 4; n++)
      waiting.push(await run(write, callStep("b", "ledger__erase", { key: `k${n}` })));
    await untilIdle(stack);
    await expect.poll(() => copiesIn(disk).length).toBe(2);
    for (const one of waiting) expect((await stack.answer(one, "approve")).files_changed).toEqual(["note"]);
    await expect.poll(() => copiesIn(disk)).toEqual([]);
  });
});
