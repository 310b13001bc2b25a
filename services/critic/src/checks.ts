import {
  asText,
  type Criterion,
  type CriterionResult,
  excerpt,
  isEmpty,
  type Json,
  outlastsAttempt,
  PatternPool,
  READ_MORE,
  type RecordedCall,
  type Result,
  type Step,
  WorkBudget,
} from "@tercet/contracts";
import { findValueMisfit } from "@tercet/run";
import type { Finding } from "./commands.ts";
import type { Inspection } from "./inspection.ts";

/** What the executor's service recorded for a step. */
export interface Evidence {
  calls: RecordedCall[];
  earlierCalls: RecordedCall[];
  /** In a run with a workspace. */
  files?: Inspection;
}

type Mechanical = Exclude<Criterion, { type: "custom" }>;

interface Checks {
  results: CriterionResult[];
  /** How much work they were, as a `WorkBudget` counts it. */
  steps: number;
}

const ACTUAL_EXCERPT = 200;
const STEPS_TO_COMPILE_A_CHARACTER = 10;

/** Reading on in what the step was given is no evidence of its own. */
export const succeeded = (call: RecordedCall) => call.result?.ok === true && call.tool !== READ_MORE;

/**
 * Everything that needs no judgement. The checks that hold for every step appear only when they fail. If the steps come
 * to more than `mostSteps`, the work was cut short and the results mean nothing.
 */
export function runChecks(step: Step, result: Result, evidence: Evidence, mostSteps?: number): Checks {
  const stepsToCompile = STEPS_TO_COMPILE_A_CHARACTER * JSON.stringify(step.criteria).length;
  if (mostSteps !== undefined && stepsToCompile > mostSteps) return { results: [], steps: stepsToCompile };
  const subject = subjectOf(step, { output: result.output, mostSteps }, evidence);
  const criteria = step.criteria.flatMap((criterion) => {
    if (criterion.type === "custom") return [];
    const expected = "expected" in criterion ? criterion.expected : undefined;
    return [{ name: criterion.name, expected, ...test(criterion, subject, evidence) }];
  });
  const { budget, patterns } = subject.limits;
  return {
    results: [...failedGroundRules(result, evidence), ...(evidence.files?.failed_rules ?? []), ...criteria],
    steps: budget.spent + patterns.stepsToParse + stepsToCompile,
  };
}

/** What a step's criteria are held against. They share one budget of work, so that many cost no more than one can. */
function subjectOf(
  { criteria }: Step,
  { output, mostSteps }: { output: Json; mostSteps?: number },
  evidence: Evidence,
) {
  const searchesResults = criteria.some(
    (criterion) => "source" in criterion && criterion.source === "tool_results",
  );
  const sources = {
    output: sourceOf([output]),
    tool_results: sourceOf(searchesResults ? toolResults(evidence) : []),
  };
  const budget = new WorkBudget(sources.output.characters + sources.tool_results.characters, mostSteps);
  return { output, hasOutput: !isEmpty(output), sources, limits: { budget, patterns: new PatternPool() } };
}

function sourceOf(values: Json[]) {
  const texts = values.map((value) => asText(value ?? ""));
  const starts = texts.map((text) => text.slice(0, ACTUAL_EXCERPT + 1));
  return {
    values,
    characters: texts.reduce((sum, text) => sum + text.length, 0),
    seen: excerpt(starts.join("\n"), ACTUAL_EXCERPT),
  };
}

function failedGroundRules({ status, error, output, claims }: Result, evidence: Evidence): CriterionResult[] {
  const calls = [...evidence.earlierCalls, ...evidence.calls];
  const invented = claims?.tool_calls_made.filter((name) => !calls.some(({ tool }) => tool === name)) ?? [];
  const changedSomething = calls.some((call) => succeeded(call) && call.effect !== "read");
  const untouched = changedSomething || evidence.files ? [] : (claims?.files_changed ?? []);
  const broken = {
    "the step was completed": status !== "completed" && `the status is ${status}${error ? `: ${error}` : ""}`,
    "claimed calls were made": invented.length > 0 && `the journal has no call to ${invented.join(", ")}`,
    "claimed files were changed":
      untouched.length > 0 && `no recorded call could change ${untouched.join(", ")}`,
    "there is something to show":
      status === "completed" &&
      isEmpty(output) &&
      !evidence.files?.changed.length &&
      !calls.some(succeeded) &&
      "no output and no successful call",
  };
  return Object.entries(broken).flatMap(([name, actual]) =>
    actual ? [{ name, passed: false, actual }] : [],
  );
}

function test(
  criterion: Mechanical,
  { output, hasOutput, sources, limits }: ReturnType<typeof subjectOf>,
  evidence: Evidence,
): Finding {
  switch (criterion.type) {
    case "output_exists":
      return hasOutput ? { passed: true } : { passed: false, actual: "the output is empty" };
    case "contains_text":
    case "matches_regex": {
      const { source = "output" } = criterion;
      const { values, seen } = sources[source];
      for (const value of values) {
        const misfit = findValueMisfit(criterion, value, limits);
        if (!misfit) return { passed: true };
        if (misfit.unchecked) return { passed: false, actual: misfit.reason };
      }
      return { passed: false, actual: `not found in the ${source}: ${seen || "(empty)"}` };
    }
    case "file_exists":
    case "command":
      return (
        evidence.files?.findings.get(criterion.name) ?? { passed: false, actual: "the run has no workspace" }
      );
    case "json_schema": {
      const misfit = findValueMisfit(criterion, output, limits);
      return misfit ? { passed: false, actual: misfit.reason } : { passed: true };
    }
    case "tool_called": {
      const calls = [...evidence.earlierCalls, ...evidence.calls].filter(
        ({ tool }) => tool === criterion.expected,
      );
      if (calls.some(succeeded)) return { passed: true };
      return { passed: false, actual: calls.length === 0 ? "it was not called" : "no call to it succeeded" };
    }
  }
}

/** A read from an earlier attempt is stale. A write from one stands, and must not be made again. */
function toolResults({ calls, earlierCalls }: Evidence): Json[] {
  return [...earlierCalls.filter(outlastsAttempt), ...calls]
    .filter(succeeded)
    .flatMap(({ result }) => [result?.text ?? null, result?.structured ?? null]);
}
