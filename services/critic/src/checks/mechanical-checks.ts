import { asText, excerpt, isEmpty, type Json } from "@tercet/base";
import {
  type Criterion,
  type CriterionResult,
  EXECUTOR_TOOLS,
  type Result,
  type Step,
} from "@tercet/contracts";
import { PatternPool, WorkBudget } from "@tercet/matching";
import {
  findValueMismatch,
  hasLastingEffect,
  type RecordedCall,
  searchesToolResults,
  testableValuesOf,
} from "@tercet/run";
import type { Finding } from "../files/commands.ts";
import type { FileInspection } from "../files/inspection.ts";

/** What the executor's service recorded. */
export interface CallRecord {
  calls: RecordedCall[];
  /** The calls of attempts that were not accepted. */
  earlierCalls: RecordedCall[];
}

export interface Evidence extends CallRecord {
  /** This is present only in a run with a workspace. */
  files?: FileInspection;
}

type MechanicalCriterion = Exclude<Criterion, { type: "custom" }>;

interface CheckResults {
  results: CriterionResult[];
  /** How much work the checks took, in the steps that a `WorkBudget` counts. */
  steps: number;
}

const ACTUAL_EXCERPT_LENGTH = 200;
const STEPS_TO_COMPILE_A_CHARACTER = 10;

/**
 * A call to one of the executor's own tools does not count. It only shows more of what the step already had, or which
 * tools there are, and so is no evidence.
 */
export const isSuccessfulCall = (call: RecordedCall) =>
  call.result?.ok === true && !EXECUTOR_TOOLS.includes(call.tool);

/**
 * Evaluates every check that needs no model. The standard checks, which apply to every step, appear in the
 * results only when they fail. If the returned `steps` is more than `maxSteps`, the work was cut short and
 * the results must not be used.
 */
export function evaluateChecks(
  step: Step,
  result: Result,
  evidence: Evidence,
  maxSteps?: number,
): CheckResults {
  const { results, steps } = evaluateCriteria(step.criteria, { output: result.output, maxSteps }, evidence);
  return {
    results: [...failedStandardChecks(result, evidence), ...(evidence.files?.failedChecks ?? []), ...results],
    steps,
  };
}

/** Evaluates a step's criteria, or a run's checks, apart from the `custom` ones. */
export function evaluateCriteria(
  criteria: Criterion[],
  { output, maxSteps }: { output: Json; maxSteps?: number },
  evidence: Evidence,
): CheckResults {
  const stepsToCompile = STEPS_TO_COMPILE_A_CHARACTER * JSON.stringify(criteria).length;
  if (maxSteps !== undefined && stepsToCompile > maxSteps) return { results: [], steps: stepsToCompile };
  const checkInputs = checkInputsOf(criteria, { output, maxSteps }, evidence);
  const results = criteria.flatMap((criterion) => {
    if (criterion.type === "custom") return [];
    const expected = "expected" in criterion ? criterion.expected : undefined;
    const { passed, actual } = evaluateCriterion(criterion, checkInputs, evidence);
    return [{ name: criterion.name, expected, passed, actual }];
  });
  const { budget, patterns } = checkInputs.limits;
  return { results, steps: budget.spent + patterns.stepsToParse + stepsToCompile };
}

/**
 * Gathers the values that a step's criteria are checked against. All the criteria share one work budget, so
 * many criteria cannot cost more than a single criterion may.
 */
function checkInputsOf(
  criteria: Criterion[],
  { output, maxSteps }: { output: Json; maxSteps?: number },
  evidence: Evidence,
) {
  const sources = {
    output: searchableSourceOf([output]),
    tool_results: searchableSourceOf(
      criteria.some(searchesToolResults) ? searchableToolResults(evidence) : [],
    ),
  };
  const budget = new WorkBudget(sources.output.characters + sources.tool_results.characters, maxSteps);
  return { output, hasOutput: !isEmpty(output), sources, limits: { budget, patterns: new PatternPool() } };
}

function searchableSourceOf(values: Json[]) {
  const texts = values.map((value) => asText(value ?? ""));
  const beginnings = texts.map((text) => text.slice(0, ACTUAL_EXCERPT_LENGTH + 1));
  return {
    values,
    characters: texts.reduce((sum, text) => sum + text.length, 0),
    preview: excerpt(beginnings.join("\n"), ACTUAL_EXCERPT_LENGTH),
  };
}

function failedStandardChecks(
  { status, error, output, claims }: Result,
  evidence: Evidence,
): CriterionResult[] {
  const calls = [...evidence.earlierCalls, ...evidence.calls];
  const callsNeverMade =
    claims?.tool_calls_made.filter((name) => !calls.some(({ tool }) => tool === name)) ?? [];
  const changedSomething = calls.some((call) => isSuccessfulCall(call) && call.effect !== "read");
  const filesNeverChanged = changedSomething || evidence.files ? [] : (claims?.files_changed ?? []);
  const failureByRule = {
    "the step was completed": status !== "completed" && `the status is ${status}${error ? `: ${error}` : ""}`,
    "claimed calls were made":
      callsNeverMade.length > 0 && `the journal has no call to ${callsNeverMade.join(", ")}`,
    "claimed files were changed":
      filesNeverChanged.length > 0 && `no recorded call could change ${filesNeverChanged.join(", ")}`,
    "there is something to show":
      status === "completed" &&
      isEmpty(output) &&
      !evidence.files?.changed.length &&
      !calls.some(isSuccessfulCall) &&
      "no output and no successful call",
  };
  return Object.entries(failureByRule).flatMap(([name, actual]) =>
    actual ? [{ name, passed: false, actual }] : [],
  );
}

function evaluateCriterion(
  criterion: MechanicalCriterion,
  { output, hasOutput, sources, limits }: ReturnType<typeof checkInputsOf>,
  evidence: Evidence,
): Finding {
  switch (criterion.type) {
    case "output_exists":
      return hasOutput ? { passed: true } : { passed: false, actual: "the output is empty" };
    case "contains_text":
    case "matches_regex": {
      const { source = "output" } = criterion;
      const { values, preview } = sources[source];
      for (const value of values) {
        const mismatch = findValueMismatch(criterion, value, limits);
        if (!mismatch) return { passed: true };
        if (mismatch.unchecked) return { passed: false, actual: mismatch.reason };
      }
      return { passed: false, actual: `not found in the ${source}: ${preview || "(empty)"}` };
    }
    case "file_exists":
    case "command":
      return (
        evidence.files?.findings.get(criterion.name) ?? { passed: false, actual: "the run has no workspace" }
      );
    case "json_schema": {
      const mismatch = findValueMismatch(criterion, output, limits);
      return mismatch ? { passed: false, actual: mismatch.reason } : { passed: true };
    }
    case "tool_called": {
      const calls = [...evidence.earlierCalls, ...evidence.calls].filter(
        ({ tool }) => tool === criterion.expected,
      );
      if (calls.some(isSuccessfulCall)) return { passed: true };
      return { passed: false, actual: calls.length === 0 ? "it was not called" : "no call to it succeeded" };
    }
  }
}

/**
 * A read from an earlier attempt is stale, so it is left out. A write from an earlier attempt still counts,
 * because it must not be made again.
 */
function searchableToolResults({ calls, earlierCalls }: Evidence): Json[] {
  return [...earlierCalls.filter(hasLastingEffect), ...calls]
    .filter(isSuccessfulCall)
    .flatMap(({ result }) => (result ? testableValuesOf(result) : []));
}
