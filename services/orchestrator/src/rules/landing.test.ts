import { expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const commandOf = (id) => ({ name: "tests", type: "command", expected: `test ${id}` });

/** Parallel steps, each with a command of its own and a file of its own, that have all given their results. */
function parallel(ids, { withoutCommands = [], withoutChanges = [], ...blueprint } = {}) {
  const steps = ids.map((id) =>
    withoutCommands.includes(id) ? step(id) : { ...step(id), criteria: [commandOf(id)] },
  );
  const story = new Story({ steps, workspace: { access: "write" }, ...blueprint });
  for (const id of ids)
    changes(story, id, withoutChanges.includes(id) ? [] : [{ path: id, change: "added" }]);
  return story;
}

function changes(story, step_id, changed) {
  const result = { step_id, status: "completed", output: "", evidence: [], files: { to: step_id, changed } };
  story.report(step_id, { type: "result", result });
}

const accepts = (story, id) =>
  story.judges(id, "accept", { criteria_results: [{ name: "tests", passed: true }] });

function lands(story, id) {
  changes(story, id, [{ path: id, change: "added" }]);
  return accepts(story, id);
}

function merges(story, id, passed = true) {
  const results = story.task(id).checks.map(({ name }) => ({ name, passed, actual: "its output" }));
  return story.report(id, { type: "merge_check", results });
}

test("a step lands on newer files only once its commands and the others' pass on both, one step at a time", () => {
  const story = parallel(["a", "b", "c"]);
  expect(accepts(story, "a")).toEqual(["step_accepted a"]);
  expect(accepts(story, "b")).toEqual(["merge_check b:r1:a1:m1"]);
  expect(accepts(story, "c")).toEqual(["deferred c:r1:a1:m1"]);
  expect(merges(story, "b")).toEqual(["merge_check_recorded b", "step_accepted b", "merge_check c:r1:a1:m1"]);
  expect(story.task("c")).toMatchObject({
    checks: ["test c", "test a", "test b"].map((expected) => ({ expected })),
    workspace: { accepted: { snapshot: "b", overlays: [{ to: "a" }] }, landing: { to: "c" } },
  });
  expect(merges(story, "c")).toEqual(["merge_check_recorded c", "step_accepted c", "run_ended succeeded"]);
  expect(story.view.steps.map(({ accepted_by }) => accepted_by)).toEqual(["model", "model", "model"]);
});

test("a step that fails with the newer files is done again from its own changes, and uses no attempt", () => {
  const story = parallel(["a", "b"], { limits: { max_attempts: 1 } });
  accepts(story, "a");
  accepts(story, "b");
  expect(merges(story, "b", false)).toEqual([
    "merge_check_recorded b",
    "step_overtaken b",
    "execute b:r1:a2",
  ]);
  expect(story.task("b")).toMatchObject({
    workspace: { accepted: { snapshot: "a" }, carried: { to: "b" } },
    feedback: [{ text: expect.stringContaining("test b: its output") }],
  });
});

test("a step that is done again must pass the other step's command, and failing that uses an attempt", () => {
  const story = parallel(["a", "b"], { limits: { max_attempts: 1 } });
  accepts(story, "a");
  accepts(story, "b");
  merges(story, "b", false);
  const commands = [{ expected: "test b" }, { expected: "test a" }];
  expect(story.task("b").step.criteria).toMatchObject(commands);
  story.executes("b");
  expect(story.task("b").step.criteria).toMatchObject(commands);
  expect(story.judges("b", "retry")).toEqual(["step_exhausted b", "request_raised review"]);
});

/** `make` and then `tidy`, which depends on it, have landed while `other` ran. */
function overtakenByChain() {
  const steps = [step("make"), step("tidy", "make"), step("other")].map((one) => ({
    ...one,
    criteria: [commandOf(one.id)],
  }));
  const story = new Story({ steps, workspace: { access: "write" } });
  for (const id of ["make", "tidy", "other"]) lands(story, id);
  return story;
}

test("a merge check has the commands of every step that landed meanwhile, and only those may be obsolete", () => {
  expect(overtakenByChain().task("other")).toMatchObject({
    checks: ["test other", "test make", "test tidy"].map((expected) => ({ expected })),
    may_be_obsolete: ["test make", "test tidy"],
  });
});

test("a command that fails without the step too is not held against it", () => {
  const story = overtakenByChain();
  const results = [
    { name: "test other", passed: true },
    { name: "test make", passed: false, is_obsolete: true },
    { name: "test tidy", passed: true },
  ];
  expect(story.report("other", { type: "merge_check", results })).toContain("step_accepted other");
});

/** `b` has failed its merge check with `a`, and its next attempt has failed the command of `a`. */
function stillFailing(verdict) {
  const story = parallel(["a", "b"]);
  accepts(story, "a");
  accepts(story, "b");
  merges(story, "b", false);
  changes(story, "b", [{ path: "b", change: "added" }]);
  const criteria_results = [{ name: "test a", expected: "test a", passed: false, actual: "its output" }];
  story.judges("b", verdict, { criteria_results });
  return story;
}

const commandsOfTask = (story, id) => story.task(id).step.criteria.map(({ expected }) => expected);

test("a retry of the run still holds a step to the command that it broke", () => {
  const story = stillFailing("retry");
  story.commands("cancel");
  story.halts();
  const retry = new Story({ retrying: story, workspace: { access: "write" } });
  expect(commandsOfTask(retry, "b")).toEqual(["test b", "test a"]);
});

test("every step of later revisions that changes files is held to the command that a replaced step broke", () => {
  const story = stillFailing("escalate");
  story.plans(step("look"), { ...step("fix", "look"), criteria: [commandOf("b")] });
  story.ends("look", "escalate");
  story.plans(step("first"), { ...step("second", "first"), criteria: [commandOf("b")] });
  expect(commandsOfTask(story, "first")).toContain("test a");
  changes(story, "first", [{ path: "first", change: "added" }]);
  story.judges("first", "accept", { criteria_results: [{ name: "test a", passed: true }] });
  expect(lands(story, "second")).toEqual(["merge_check second:r3:a1:m1"]);
  expect(story.task("second").may_be_obsolete).toEqual(["test a"]);
});

test("a merge check that fails while a revision is due still holds the revision's steps", () => {
  const story = parallel(["a", "b", "c"]);
  accepts(story, "a");
  accepts(story, "b");
  story.judges("c", "escalate");
  merges(story, "b", false);
  story.plans({ ...step("fresh"), criteria: [commandOf("b")] });
  expect(commandsOfTask(story, "fresh")).toEqual(["test b", "test a"]);
});

test("a read-only step is held to a broken command only if it keeps the changes that broke it", () => {
  const story = stillFailing("escalate");
  story.plans({ ...step("look"), writes: [] }, { ...step("keep"), writes: [], keeps_changes_of: "b" });
  expect(["look", "keep"].map((id) => commandsOfTask(story, id).includes("test a"))).toEqual([false, true]);
});

test.each([
  ["starts afresh may undo", {}, "step_accepted b"],
  ["keeps older changes is checked against", { keeps_changes_of: "b" }, "merge_check b:r2:a1:m1"],
])("a revision's step that %s the work that has landed", (_how, keys, event) => {
  const story = parallel(["a", "b"]);
  accepts(story, "a");
  story.judges("b", "escalate");
  story.plans({ ...step("b"), description: "Undo a", criteria: [commandOf("b")], ...keys });
  expect(lands(story, "b")[0]).toBe(event);
});

test("a command that was added to a step can still become obsolete", () => {
  const steps = [step("make"), step("tidy", "make"), step("other")];
  const story = new Story({
    steps: steps.map((one) => ({ ...one, criteria: [commandOf(one.id)] })),
    workspace: { access: "write" },
  });
  for (const id of ["make", "other"]) lands(story, id);
  merges(story, "other", false);
  lands(story, "tidy");
  changes(story, "other", [{ path: "other", change: "added" }]);
  const criteria_results = ["tests", "test make"].map((name) => ({ name, passed: true }));
  story.judges("other", "accept", { criteria_results });
  expect(story.task("other").may_be_obsolete).toEqual(["test make", "test tidy"]);
});

test("a step that a person accepts with no verdict is still checked against a command that it shares", () => {
  const steps = ["a", "b"].map((id) => ({ ...step(id), criteria: [commandOf("all")] }));
  const story = new Story({ steps, workspace: { access: "write" } });
  lands(story, "a");
  changes(story, "b", [{ path: "b", change: "added" }]);
  story.faults("b");
  expect(story.answers("accept")).toEqual(["merge_check b:r1:a1:m1"]);
});

test("an attempt that began after the other work landed is still checked against that work's commands", () => {
  const story = parallel(["a", "b"]);
  accepts(story, "a");
  story.judges("b", "retry");
  expect(lands(story, "b")).toEqual(["merge_check b:r1:a2:m1"]);
  expect(story.task("b").checks).toMatchObject([{ expected: "test a" }]);
  merges(story, "b", false);
  expect(commandsOfTask(story, "b")).toEqual(["test b", "test a"]);
  changes(story, "b", [{ path: "b", change: "added" }]);
  story.judges("b", "accept", {
    criteria_results: ["tests", "test a"].map((name) => ({ name, passed: true })),
  });
  expect(story.view.status).toBe("succeeded");
});

test("a check that another landing has made out of date is made again", () => {
  const story = parallel(["a", "b", "c"], { withoutCommands: ["a", "c"] });
  accepts(story, "a");
  accepts(story, "b");
  const issued = story.task("b");
  expect(accepts(story, "c")).toEqual(["step_accepted c"]);
  expect(story.task("b")).toEqual(issued);
  expect(merges(story, "b")).toEqual(["merge_check_recorded b", "merge_check b:r1:a1:m2"]);
});

test("a step that changed nothing needs no check", () => {
  const story = parallel(["a", "b"], { withoutChanges: ["b"] });
  accepts(story, "a");
  expect(accepts(story, "b")).toEqual(["step_accepted b", "run_ended succeeded"]);
});

test("a command that a person let fail is not run again, and the others are", () => {
  const story = parallel(["a", "b"], { limits: { max_attempts: 1 } });
  accepts(story, "a");
  story.judges("b", "retry", { criteria_results: [{ name: "tests", passed: false }] });
  expect(story.answers("accept")).toEqual(["merge_check b:r1:a1:m1"]);
  expect(story.task("b").checks).toMatchObject([{ expected: "test a" }]);
  merges(story, "b");
  expect(story.view.steps[1].accepted_by).toBe("person");
});

test.each([
  ["retry", ["merge_check b:r1:a1:m1"]],
  ["accept", ["step_accepted b", "run_ended succeeded"]],
])("a merge check that cannot be made lands nothing, and a person may %s", (choice, events) => {
  const story = parallel(["a", "b"]);
  accepts(story, "a");
  accepts(story, "b");
  expect(story.faults("b")).toEqual(["step_stalled b", "request_raised review"]);
  expect(story.answers(choice)).toEqual(events);
});
