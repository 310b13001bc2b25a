import type { Json, JsonObject } from "@tercet/base";
import { type Criterion, MAX_INLINE_OUTPUT_BYTES, type Step } from "@tercet/contracts";
import {
  checksOf,
  isAcceptedOrSkipped,
  isFileCriterion,
  isStoredOutput,
  isSuperseded,
  outputSchemasOf,
  type Run,
  readsToolCalls,
  resultFrom,
  type StepState,
  stepOf,
  storedOutputsIn,
  wasPlannedFrom,
  withoutItems,
} from "@tercet/run";
import { outputOf, readStoredOutputs, TOO_LARGE_TO_READ } from "./pointer-values.ts";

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

export const isAboutOutput = (check: Criterion) =>
  !isFileCriterion(check) && !readsToolCalls(check) && check.type !== "custom";

/** The steps that make up the run's output, if that output has failed one of the run's checks. */
export function findOutputsToReplace(run: Run): string[] | undefined {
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
  const output = outputOf(last) ?? null;
  const value = readStoredOutputs(run, output);
  const found =
    storedOutputsIn(value).length > 0 ? { problem: `it is ${TOO_LARGE_TO_READ}` } : resultFrom(value, run);
  // A result that is stored already stays by reference.
  if ("result" in found && found.result === value) return { result: output };
  if ("result" in found && isStoredOutput(output)) return { result: { ...output, path: [] } };
  return "result" in found
    ? found
    : {
        problem: `The output of the last step, ${last.step.id}, does not fit the run's output schema: ${found.problem}`,
      };
}

/** The outputs of a batch's items stand together in its own output, which may take about this much. */
const INLINE_BYTES_PER_BATCH = 4 * 2 ** 20;
const LEAST_INLINE_BYTES = 1024;

export function maxInlineOutputBytesOf(run: Run, { batch }: StepState): number {
  const items = (batch && stepOf(run, batch.step_id).item_ids?.length) || 1;
  return Math.min(
    Math.max(Math.floor(INLINE_BYTES_PER_BATCH / items), LEAST_INLINE_BYTES),
    MAX_INLINE_OUTPUT_BYTES,
  );
}
