import {
  asText,
  type Criterion,
  type CriterionResult,
  excerpt,
  isEmpty,
  type Json,
  outlastsAttempt,
  READ_MORE,
  type RecordedCall,
  type Result,
  type Step,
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

const ACTUAL_EXCERPT = 200;

/** Reading on in what the step was given is no evidence of its own. */
export const succeeded = (call: RecordedCall) => call.result?.ok === true && call.tool !== READ_MORE;

/** Everything that needs no judgement. The checks that hold for every step appear only when they fail. */
export function runChecks(step: Step, result: Result, evidence: Evidence): CriterionResult[] {
  const criteria = step.criteria.flatMap((criterion) => {
    if (criterion.type === "custom") return [];
    const expected = "expected" in criterion ? criterion.expected : undefined;
    return [{ name: criterion.name, expected, ...test(criterion, result.output, evidence) }];
  });
  return [...failedGroundRules(result, evidence), ...(evidence.files?.failed_rules ?? []), ...criteria];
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

function test(criterion: Mechanical, output: Json, evidence: Evidence): Finding {
  switch (criterion.type) {
    case "output_exists":
      return isEmpty(output) ? { passed: false, actual: "the output is empty" } : { passed: true };
    case "contains_text":
    case "matches_regex": {
      const { source = "output" } = criterion;
      const values = source === "output" ? [output] : toolResults(evidence);
      const found = values.some((value) => findValueMisfit(criterion, value) === undefined);
      const seen = excerpt(values.map((value) => asText(value ?? "")).join("\n"), ACTUAL_EXCERPT);
      return found
        ? { passed: true }
        : { passed: false, actual: `not found in the ${source}: ${seen || "(empty)"}` };
    }
    case "file_exists":
    case "command":
      return (
        evidence.files?.findings.get(criterion.name) ?? { passed: false, actual: "the run has no workspace" }
      );
    case "json_schema": {
      const misfit = findValueMisfit(criterion, output);
      return misfit ? { passed: false, actual: misfit } : { passed: true };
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
