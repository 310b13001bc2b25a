import type { Json, JsonObject } from "@tercet/base";
import type { Step } from "@tercet/contracts";
import { isAcceptedOrSkipped, type Run, wasPlannedFrom, withoutItems } from "@tercet/run";

/** The accepted outputs that no accepted step, and no later plan, built on. */
export function runOutputOf(run: Run): JsonObject {
  const accepted = withoutItems(run.steps.filter(isAcceptedOrSkipped)).flatMap(({ step, progress }) =>
    progress.status === "accepted" ? [{ step, output: progress.output }] : [],
  );
  const used = new Set(accepted.flatMap(({ step }) => step.depends_on));
  const isUsed = ({ id, then_plan }: Step) => used.has(id) || (then_plan && wasPlannedFrom(run, id));
  return Object.fromEntries(
    accepted.flatMap(({ step, output }) => (isUsed(step) ? [] : [[step.id, output]])),
  );
}

/** A check is about the one output if there is only one, because its author cannot know the planner's step ids. */
export function outputToCheck(run: Run): Json {
  const output = runOutputOf(run);
  const [only, ...others] = Object.values(output);
  return others.length === 0 ? (only ?? null) : output;
}
