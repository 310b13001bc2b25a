import { expect, test } from "vitest";
import { NO_USAGE } from "../budget/usage.ts";
import { describeActivity } from "../views/describe-activity.ts";
import { JournalProgress } from "./progress.ts";
import { entriesOfTask, usageIn } from "./usage.ts";

const atSecond = (second) => new Date(second * 1_000);
const usage = (input_tokens) => ({ ...NO_USAGE, input_tokens, model_calls: 1, cost_usd: input_tokens });
const claim = (task_id) => ({ type: "claim", task_id });
const open = (tokens, duration_ms) => ({ type: "call_in_progress", usage: usage(tokens), duration_ms });
const turn = (tokens) => ({ type: "turn", usage: usage(tokens), duration_ms: 7 });
const call = { type: "tool_call", call_id: "c", tool: "shop__pay", arguments: { order: "A-7" } };

test("after every entry, a task's usage is what its report would say", () => {
  const journal = new JournalProgress();
  const entries = [
    ...[
      claim("first"),
      open(1, 200),
      open(2, 10_000),
      turn(4),
      call,
      { type: "tool_result", duration_ms: 3 },
    ],
    // The worker dies in a model call, which still counts.
    ...[open(8, 200), claim("first"), turn(16), { type: "report" }],
    ...[claim("resumed"), open(32, 2_000), { type: "call_in_progress", duration_ms: 0 }, turn(64)],
  ];
  for (const [index, entry] of entries.entries()) {
    journal.add({ at: atSecond(index).toISOString(), entries: [entry] });
    const sofar = entries.slice(0, index + 1);
    const { task_id } = sofar.findLast(({ type }) => type === "claim");
    expect(journal.tasks.get(task_id).usage).toEqual(usageIn(entriesOfTask(sofar, task_id)));
  }
  expect([...journal.tasks.values()].map(({ usage }) => usage.cost_usd)).toEqual([28, 64]);
});

const backoff = { type: "backoff", reason: "Overloaded" };

test.each([
  [[], "working for 5 min"],
  [[open(1, 2_000), open(1, 62_000)], "waiting for the model for 4 min"],
  [[turn(1), call], 'calling shop__pay {"order":"A-7"} for 3 min'],
  [[call, { type: "failed_try", failure: "not_made", text: "429" }], "backing off for 3 min: 429"],
  [[backoff, backoff], "backing off for 4 min: Overloaded"],
  [
    [backoff, open(1, 2_000), { type: "call_in_progress", duration_ms: 0 }],
    "backing off for 2 min: Overloaded",
  ],
  [[open(1, 2_000), { type: "handed_back" }], "waiting for a worker for 3 min"],
  [[{ type: "report" }], "waiting for the orchestrator for 4 min"],
])("five minutes after a claim, with one entry a minute: case %#", (entries, words) => {
  const journal = new JournalProgress();
  for (const [minute, entry] of [claim("task"), ...entries].entries())
    journal.add({ at: atSecond(minute * 60).toISOString(), entries: [entry] });
  expect(describeActivity(journal.tasks.get("task"), atSecond(300))).toBe(words);
});

test("reads that run at the same time each end under their own name", () => {
  const journal = new JournalProgress();
  const read = (call_id) => ({ type: "tool_call", call_id, tool: call_id, arguments: {} });
  const add = (...entries) =>
    journal.add({ at: atSecond(0).toISOString(), entries }).map(({ call, detail }) => `${call} ${detail}`);
  add(claim("task"), read("a"), read("b"), read("c"));
  expect(journal.tasks.get("task").detail).toBe("a {} and 2 more");
  expect(add({ type: "tool_result", call_id: "b", ok: false, text: "no", duration_ms: 1 })).toEqual([
    "b {} failed: no",
  ]);
  expect(add({ type: "report" })).toEqual(["a {} no result", "c {} no result"]);
});
