import {
  type Attempt,
  canonicalJson,
  type Result,
  type Run,
  stepOf,
  type TaskRef,
  type Verdict,
} from "@tercet/contracts";

interface Rejection {
  task: TaskRef;
  result: Result;
  verdict: Verdict;
}

/** Why a rejected step gets no further attempt, if it gets none. */
export function whyNoRetry(run: Run, rejection: Rejection): string | undefined {
  const { task, result, verdict } = rejection;
  const { step, attempts, attempt_limit } = stepOf(run, task.step_id);
  const wasDenied = run.answers.some(
    ({ attempt_id, choice }) => attempt_id === task.attempt_id && (choice === "deny" || choice === "expired"),
  );
  // Another attempt would only put the same call to a person again.
  if (step.call && wasDenied) return result.error ?? verdict.reason;

  const reason = withHalt(result, verdict.reason);
  const { same_attempt, hard_stops } = run.blueprint.guardrails;
  if (same_attempt && hard_stops && repeats(attempts.at(-2), rejection)) {
    return `Its last two attempts made the same calls and were rejected alike. ${reason}`;
  }
  return attempts.length < attempt_limit ? undefined : reason;
}

/** The critic's words may not say why an attempt was halted. */
export function withHalt({ halt }: Result, reason: string): string {
  return !halt || reason.includes(halt.reason) ? reason : `${halt.reason} ${reason}`;
}

/** A model words a rejection anew each time, so the same faults in the same output count as the same. */
function repeats(earlier: Attempt | undefined, { result, verdict }: Rejection): boolean {
  if (
    earlier?.overtaken ||
    !result.calls_hash ||
    earlier?.result?.calls_hash !== result.calls_hash ||
    !earlier.verdict
  )
    return false;
  const faults = ({ criteria_results }: Verdict) =>
    canonicalJson(criteria_results.flatMap(({ name, passed }) => (passed ? [] : [name])));
  if (faults(earlier.verdict) !== faults(verdict)) return false;
  const sameOutput = canonicalJson(earlier.result.output) === canonicalJson(result.output);
  // A step that needs no tool shows its progress only in its output.
  return sameOutput || (result.evidence.length > 0 && earlier.verdict.reason === verdict.reason);
}
