import { expect, test } from "vitest";
import { batchesOf } from "./batches.ts";
import { LineFolder } from "./line-folder.ts";
import { Reminders } from "./reminders.ts";
import { StackLines } from "./stack-lines.ts";

const numbers = (count) => Array.from({ length: count }, (_, n) => n);

test("alike lines are counted, and a different one is still shown until its group is full", () => {
  const folder = new LineFolder({ mostAlike: 2, mostInGroup: 3 });
  const admit = (likeness, subject = "send") => folder.admit({ label: "retry", subject, likeness });
  const texts = ["A-1 is late", "A-22 is late", "B-3 is late", "A-4 is unpaid", "A-5 is unknown"];
  expect(texts.filter((text) => admit(text))).toEqual(["A-1 is late", "A-22 is late", "A-4 is unpaid"]);
  expect(admit("A-6 is late", "another batch")).toBe(true);
  expect([folder.takeSummaries(), folder.takeSummaries()]).toEqual([
    [["retry", "send: 2 more like that"]],
    [],
  ]);
});

/** The texts of the reminders in half an hour, in which every step waits for the model. */
function remindersFor(stepsAt) {
  const reminders = new Reminders();
  return numbers(1_801).flatMap((second) => {
    const steps = stepsAt(second);
    const tasks = steps
      .filter(({ status }) => status === "executing")
      .map(({ id }) => ({
        task_id: id,
        step_id: id,
        kind: "execute",
        state: "waiting_for_model",
        since: new Date(0).toISOString(),
      }));
    return reminders
      .takeDue(tasks, batchesOf({ steps, replaced_steps: [] }), new Date(second * 1_000))
      .map(([, text]) => text);
  });
}

test("a long silence gets rarer and rarer lines, however many steps share it", () => {
  const waits = ["10 s", "30 s", "1 min", "2 min", "4 min", "10 min", "20 min", "30 min"];
  expect(remindersFor(() => [{ id: "a", status: "executing" }])).toEqual(
    waits.map((wait) => `a: waiting for the model for ${wait}`),
  );
  const many = remindersFor(() => numbers(50).map((n) => ({ id: `s${n}`, status: "executing" })));
  expect([many.length, many[3]]).toEqual([waits.length * 4, "and 47 other tasks"]);
});

test("a batch gets about a line a minute while it moves, and fewer when it is stuck", () => {
  const items = (done) =>
    numbers(200).map((n) => ({ id: `i${n}`, item_of: "each", status: n < done ? "accepted" : "executing" }));
  const moving = remindersFor((second) => items(second / 10));
  expect(moving[0]).toBe("each: 1 of 200 items done, 199 under way");
  expect(moving.length).toBeGreaterThan(25);
  expect(moving.length).toBeLessThan(45);
  const stuck = remindersFor(() => items(199));
  expect(stuck).toHaveLength(8);
  expect(stuck.at(-1)).toBe(
    "each: 199 of 200 items done, 1 under way; i199: waiting for the model for 20 min",
  );
});

test("a busy stack's log becomes a few lines", async () => {
  const printed = [];
  const lines = new StackLines({
    print: (line) => printed.push(line.slice("00:00:00 ".length)),
    paint: (_colour, text) => text,
    readGoal: () => Promise.reject(new Error("The bus is down")),
  });
  const log = (fields) => lines.add(JSON.stringify({ level: 30, service: "orchestrator", ...fields }));
  for (const n of numbers(100)) {
    log({ run_id: `r${n}`, events: ["run_started"] });
    log({ run_id: "r0", events: ["request_raised"] });
    log({ level: 40, msg: `Backing off for ${n} s` });
    log({ run_id: "r0", msg: "reported" });
  }
  log({ msg: "ready" });
  log({ level: 50, msg: "a request failed", err: { message: "No\nluck" } });
  log({ msg: "ready" });
  log({ run_id: "r0", events: ["run_ended"], msg: "failed" });
  await lines.close();
  expect(printed.filter((line) => !/^started +r\d$/.test(line))).toEqual([
    expect.stringMatching(/^waiting +r0 needs a person/),
    ...numbers(3).map((n) => `warning   orchestrator: Backing off for ${n} s`),
    "error     orchestrator: a request failed: No luck",
    "ready     orchestrator: It is working again.",
    expect.stringMatching(/^failed +r0\. To see why: .*tercet show r0$/),
    "started   other runs: 90 more like that",
    "warning   orchestrator: 97 more like that",
  ]);
});
