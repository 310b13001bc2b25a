import { expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const withWorkspace = (more) => new Story({ needs_setup: true, workspace: { access: "write" }, ...more });

const setsUp = (story, setup) =>
  story.report(undefined, {
    type: "project",
    project: { setup, programs: [], scripts: [], instructions: [] },
  });

const INFERRED = {
  command: "npm ci",
  inferred_from: "package-lock.json",
  ok: true,
  ending: "exited with 0",
  output: "",
};

test("nothing is planned until setup has run, and every step then uses the command that was inferred", () => {
  const story = withWorkspace();
  expect(story.opening).toEqual(["run_started", "setup @setup:r0:a1"]);
  expect(setsUp(story, INFERRED)).toEqual(["workspace_prepared", "plan @plan:r1:a1"]);
  story.plans(step("a"));
  expect(story.task("a").workspace.setup).toEqual({ command: "npm ci" });
});

test("a retry sets up again before it starts an inherited step", () => {
  const old = withWorkspace({ steps: [step("a")] });
  setsUp(old, INFERRED);
  old.commands("cancel");
  old.halts();
  const story = withWorkspace({ retrying: old });
  expect(story.opening.at(-1)).toBe("setup @setup:r0:a1");
  expect(setsUp(story, { ...INFERRED, ok: false })).toEqual([
    "workspace_prepared",
    "failure_called",
    "run_ended failed",
  ]);
});

test("an executor that cannot set up at all goes to a person, who may have it try again", () => {
  const story = withWorkspace();
  expect(story.faults(undefined)).toEqual(["request_raised review"]);
  expect(story.answers("retry")).toEqual(["setup @setup:r0:a2"]);
});

test("setup goes to the specialist of a given plan's first step", () => {
  const story = withWorkspace({
    steps: [{ ...step("a"), specialist: "coder" }],
    specialists: { coder: { description: "Codes" } },
  });
  expect([story.task(undefined).specialist, story.view.tasks[0].specialist]).toEqual(["coder", "coder"]);
});
