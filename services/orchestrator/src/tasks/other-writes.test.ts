import { expect, test } from "vitest";
import { Story, step } from "../rules/rules.fixtures.ts";

const pay = (order) => ({ tool: "pay", arguments: { order, amount: order === "A-2" ? 34 : 35 } });

function batchOf(count, max_parallel_steps) {
  return new Story({
    input: Array.from({ length: count }, (_, n) => n),
    steps: [{ ...step("each"), for_each: "/input" }],
    limits: { max_parallel_steps },
  });
}

test("an item's check is shown a bounded number of the other items' writes, the most alike first", () => {
  const story = batchOf(50, 1);
  for (let n = 1; n < 50; n++) {
    story.executes(`each-${n}`, {
      writes: [{ ...pay(`A-${n}`), outcome: "succeeded", idempotency_key: `${n}` }],
    });
    story.judges(`each-${n}`, "accept");
  }
  story.report("each-50", { type: "proposed_writes", calls: [{ call_id: "c", ...pay("a-2 ") }] });
  const orders = story.task("each-50").writes.map((write) => write.arguments.order);
  expect([orders.length, ...orders.slice(0, 2)]).toEqual([30, "A-2", "A-49"]);
});

test("it is shown what a parallel step is about to do, unless that was rejected", () => {
  const story = batchOf(4, 8);
  for (const n of [1, 2, 3, 4])
    story.report(`each-${n}`, { type: "proposed_writes", calls: [{ call_id: "c", ...pay(n) }] });
  expect(story.task("each-1").writes_under_way).toEqual([]);
  story.checks("each-1", "accept");
  story.checks("each-2", "retry");
  expect(story.task("each-4").writes_under_way.map((call) => call.arguments.order)).toEqual([1, 3]);
});
