import { canonicalJson } from "@tercet/base";
import type { Attempt, Result, RunEvent, TaskRef, Verdict } from "@tercet/contracts";
import { executorSettingsOf, isRefusal, type Run, stepOf } from "@tercet/run";

interface Rejection {
  task: TaskRef;
  result: Result;
  verdict: Verdict;
}

/** A rejected step is tried again, unless these events say otherwise. */
export function afterRejection(run: Run, rejection: Rejection): RunEvent[] {
  const { task, result, verdict } = rejection;
  const { step, attempts, attempt_limit } = stepOf(run, task.step_id);
  const giveUp = (reason: string): RunEvent[] => [{ type: "step_exhausted", step_id: step.id, reason }];
  const wasDenied = run.answers.some(
    (answer) => answer.attempt_id === task.attempt_id && (isRefusal(answer) || answer.choice === "expired"),
  );
  // Another attempt would only put the same call to a person.
  const isInDoubt = attempts.at(-1)?.writes.some(({ outcome }) => outcome === "unknown");
  const wasGivenUp =
    wasDenied &&
    run.answers.some(({ attempt_id, elicitation }) => attempt_id === task.attempt_id && elicitation);
  if (step.call && isInDoubt)
    return giveUp(
      `Its write may have been made${wasGivenUp ? ". " : ", though the tool reported an error: "}${result.error}`,
    );
  if (step.call && wasDenied) return giveUp(result.error ?? verdict.reason);

  const reason = withHaltReason(result, verdict.reason);
  const hasAttemptsLeft = attempts.length < attempt_limit;
  const { same_attempt, hard_stops } = run.blueprint.guardrails;
  if (!same_attempt || !hard_stops || !repeatsEarlierAttempt(attempts.at(-2), rejection))
    return hasAttemptsLeft ? [] : giveUp(reason);
  // The blueprint has a stronger model for the last attempt, so the next attempt becomes the last.
  if (hasAttemptsLeft && executorSettingsOf(run.blueprint, step.specialist).last_attempt)
    return [{ type: "step_reopened", step_id: step.id, attempt_limit: attempts.length + 1 }];
  return giveUp(`Its last two attempts made the same calls and were rejected alike. ${reason}`);
}

/** The critic's words may not say why an attempt was halted. */
export function withHaltReason({ halt }: Result, reason: string): string {
  return !halt || reason.includes(halt.reason) ? reason : `${halt.reason} ${reason}`;
}

/** A model words a rejection anew each time, so the same faults in the same output count as the same. */
function repeatsEarlierAttempt(earlier: Attempt | undefined, { result, verdict }: Rejection): boolean {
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
