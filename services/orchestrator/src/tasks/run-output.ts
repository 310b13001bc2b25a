import type { Json, JsonObject } from "@tercet/base";
import type { Criterion, Step } from "@tercet/contracts";
import {
  checksOf,
  isAcceptedOrSkipped,
  isFileCriterion,
  isSuperseded,
  outputSchemasOf,
  type Run,
  readsToolCalls,
  resultFrom,
  wasPlannedFrom,
  withoutItems,
} from "@tercet/run";
import { outputOf } from "./pointer-values.ts";

/** The accepted outputs that no accepted step, and no later plan, built on. */
export function runOutputOf(run: Run): JsonObject {
  const accepted = withoutItems(run.steps.filter(isAcceptedOrSkipped))
    .filter((state) => !isSuperseded(run, state))
    .flatMap(({ step, progress }) =>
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

/** The steps that make up the run's output, if that output has failed one of the run's checks. */
export function findOutputsToReplace(run: Run): string[] | undefined {
  const isAboutOutput = (check: Criterion) =>
    !isFileCriterion(check) && !readsToolCalls(check) && check.type !== "custom";
  const hasFailed = (check: Criterion) =>
    run.latest_final_review?.criteria_results.some(({ name, passed }) => name === check.name && !passed);
  return checksOf(run).some((check) => isAboutOutput(check) && hasFailed(check))
    ? Object.keys(runOutputOf(run))
    : undefined;
}

/** For a run whose steps are all accepted. It is `undefined` if the run has no `output` schema. */
export function resultOfRun(run: Run): { result: Json } | { problem: string } | undefined {
  const last = withoutItems(run.steps).at(-1);
  if (!last || outputSchemasOf(run).length === 0) return undefined;
  const found = resultFrom(outputOf(last) ?? null, run);
  return "result" in found
    ? found
    : {
        problem: `The output of the last step, ${last.step.id}, does not fit the run's output schema: ${found.problem}`,
      };
}
