import { expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const each = (more) => ({ ...step("each", "list"), for_each: "/steps/list/items", ...more });
const STEPS = [step("list"), each({ inputs: ["/item/n"] }), step("sum", "each")];

function listing(items, blueprint) {
  const story = new Story({ steps: STEPS, ...blueprint });
  story.executes("list", { output: { items } });
  return Object.assign(story, { expansion: story.judges("list", "accept").slice(1) });
}

test("each item is a step that sees its item alone, and the output is the list of theirs", () => {
  const story = listing([{ n: 1 }, { n: 2 }]);
  expect(story.expansion).toEqual(["step_expanded each", "execute each-1:r1:a1", "execute each-2:r1:a1"]);
  expect(story.task("each-2")).toMatchObject({ item: { n: 2 }, values: { "/item/n": 2 }, dependencies: [] });
  expect(story.ends("each-1", "retry")).toEqual(["execute each-1:r1:a2"]);
  story.ends("each-2", "accept");
  expect(story.ends("each-1", "accept")).toEqual([
    "step_accepted each-1",
    "step_accepted each",
    "execute sum:r1:a1",
  ]);
  expect(story.task("sum").dependencies[0].output).toEqual(["output of each-1", "output of each-2"]);
  story.ends("sum", "accept");
  expect(story.view.output).toEqual({ sum: "output of sum" });
});

test("an empty list is done at once", () => {
  expect(listing([]).expansion).toEqual(["step_expanded each", "step_accepted each", "execute sum:r1:a1"]);
});

test.each([
  ["no list", { a: 1 }, "which is not a list"],
  [
    "too many items",
    Array(10_001).fill(0),
    "finds 10001 items, over the limit of 10000; submit a goal for each part",
  ],
])("%s is put to a person, with the cause", (_name, items, problem) => {
  expect(listing(items).view.requests).toMatchObject([
    { message: expect.stringContaining(problem), choices: ["replan", "skip", "fail"] },
  ]);
});

test("a skipped item is named to later steps, and a person's acceptance shows on the batch", () => {
  const story = listing([1, 2], { limits: { max_attempts: 1 } });
  for (const id of ["each-1", "each-2"]) story.ends(id, "retry");
  story.answers("accept", { request_id: "q2" });
  story.answers("skip");
  expect(story.task("sum").dependencies).toEqual([
    { step_id: "each", output: ["output of each-2"], skipped_items: [1] },
  ]);
  expect(story.view.steps[1]).toMatchObject({ id: "each", accepted_by: "person" });
});

test("an escalated item lets the others finish, and the revision does only what is left", () => {
  const story = listing(["x", "bad", "x"]);
  story.parks("each-1");
  expect(story.ends("each-2", "escalate")).toEqual(["step_escalated each-2"]);
  story.ends("each-3", "accept");
  story.answers("approve");
  expect(story.ends("each-1", "accept").slice(1)).toEqual(["replan_called each-2", "plan @plan:r2:a1"]);
  expect(story.task().revising.unfinished[0].items).toMatchObject([
    { item: "bad", rejections: ["why escalate"] },
  ]);

  const revision = story.plans(each({ description: "Another way" }), step("sum", "each"));
  expect(revision).toEqual(["plan_adopted", "step_expanded each", "execute each-2:r2:a1"]);
  story.ends("each-2", "accept");
  expect(story.task("sum").dependencies[0].output).toEqual([1, 2, 3].map((n) => `output of each-${n}`));
});

test("a batch whose items keep escalating is halted", () => {
  const story = listing([1, 2, 3, 4, 5], { limits: { max_parallel_steps: 1 } });
  for (const id of ["each-1", "each-2"]) story.ends(id, "escalate");
  expect(story.ends("each-3", "escalate").at(-1)).toBe("plan @plan:r2:a1");
});

test("an item never takes the id of another step", () => {
  const story = new Story({ input: ["x"], steps: [{ ...step("a"), for_each: "/input" }, step("a-1")] });
  expect(story.view.steps.map(({ id }) => id)).toEqual(["a", "a-1_2", "a-1"]);
});

test.each([
  ["each", "another_item"],
  ["renamed", "unaccepted_work"],
])("after a revision with the batch %s, a finished item's write belongs to %s", (id, belongs_to) => {
  const story = listing([1, 2]);
  story.executes("each-1", { writes: [{ tool: "pay", outcome: "succeeded" }] });
  story.judges("each-1", "accept");
  story.ends("each-2", "escalate");
  story.plans(each({ id, description: "Another way" }));
  expect(story.task(`${id}-2`).earlier_writes).toMatchObject([{ belongs_to }]);
});

test("a large batch can be revised", () => {
  const all = { ...step("all"), for_each: "/input" };
  const story = new Story({ input: Array.from({ length: 260 }, (_, n) => n), steps: [all] });
  for (let n = 1; n <= 260; n++) story.ends(`all-${n}`, n === 260 ? "escalate" : "accept");
  expect(story.plans({ ...all, description: "Another way" }).at(-1)).toBe("execute all-260:r2:a1");
});

test("one review of several items shows each, and its advice reaches each", () => {
  const story = listing([1, 2], { limits: { max_replans: 0 } });
  for (const id of ["each-1", "each-2"]) story.ends(id, "escalate");
  expect(story.view.requests).toMatchObject([{ attempts: [{ step_id: "each-1" }, { step_id: "each-2" }] }]);
  story.answers("retry", { text: "Like so" });
  expect(story.task("each-2").feedback.at(-1).text).toBe("Like so");
});

test("a batch whose items were all skipped is skipped", () => {
  const story = listing([1], { on_exhausted: "skip", limits: { max_attempts: 1 } });
  expect(story.ends("each-1", "retry")).toContain("step_skipped each");
});

test("items that a person denied do not halt their batch, so the other requests stay open", () => {
  const story = listing([1, 2, 3, 4, 5], { limits: { max_parallel_steps: 5 } });
  for (let n = 1; n <= 5; n++) story.parks(`each-${n}`);
  for (const id of ["each-1", "each-2", "each-3"]) {
    story.answers("deny");
    expect(story.ends(id, "escalate")).toEqual([`step_escalated ${id}`]);
  }
  expect(story.view.requests.map(({ id }) => id)).toEqual(["q4", "q5"]);
});
