import { canonicalJson, isJsonObject, type Json, parseExactly } from "@tercet/base";
import type { RunEvent, TaskOutcome, Verdict } from "@tercet/contracts";

// A replay compares only behaviour, which means decisions, calls and outputs. Times, costs and the wording of
// reasons are left out.

export function behaviourOf(event: RunEvent): Json {
  return parseExactly(JSON.stringify({ event: event.type, ...essentialsOf(event) }));
}

function essentialsOf(event: RunEvent): object {
  switch (event.type) {
    case "task_issued":
    case "task_deferred":
      return { kind: event.task.kind, attempt_id: event.task.attempt_id };
    case "task_reported":
      return {
        writes: event.writes?.map(({ tool, arguments: args, outcome }) => ({
          tool,
          arguments: args,
          outcome,
        })),
      };
    case "plan_adopted":
      return { plan: event.plan };
    case "result_recorded": {
      const { step_id, status, output, files, halt } = event.result;
      return { step_id, status, output, files_changed: files?.changed, halted: halt?.pattern };
    }
    case "verdict_recorded":
      return { step_id: event.verdict.step_id, ...judgementOf(event.verdict) };
    case "merge_check_recorded":
      return {
        step_id: event.step_id,
        failed: event.results.flatMap(({ name, passed }) => (passed ? [] : [name])),
      };
    case "writes_proposed":
      return { step_id: event.step_id, calls: event.calls };
    case "write_check_recorded":
      return { step_id: event.step_id, verdict: event.check.verdict };
    case "person_called":
      return { step_id: event.step_id, cause: event.cause };
    case "final_review_recorded":
      return judgementOf(event.review);
    case "request_raised": {
      const { kind, cause, step_id, choices, call, plan } = event.request;
      return { kind, cause, step_id, choices, call, plan };
    }
    case "step_expanded":
      return { step_id: event.step_id, items: event.items };
    case "run_ended":
      return { status: event.status, output: event.output, result: event.result };
    default:
      return "step_id" in event ? { step_id: event.step_id } : {};
  }
}

function judgementOf({ verdict, criteria_results }: Pick<Verdict, "verdict" | "criteria_results">) {
  return { verdict, failed_criteria: criteria_results.flatMap(({ name, passed }) => (passed ? [] : [name])) };
}

/**
 * Returns what a planner or a critic decided. The role's explanation is returned separately, because it is
 * not compared.
 */
export function decisionIn(outcome: TaskOutcome): { decision: Json; why?: string } {
  switch (outcome.type) {
    case "verdict":
      return { decision: outcome.verdict.verdict, why: outcome.verdict.reason };
    case "write_check":
      return { decision: outcome.check.verdict, why: outcome.check.reason };
    case "review":
      return { decision: outcome.review.verdict, why: outcome.review.reason };
    case "plan":
      return {
        decision: parseExactly(
          JSON.stringify(outcome.plan.steps.map(({ estimated_time_ms: _estimate, ...step }) => step)),
        ),
      };
    case "question":
      return { decision: "a question", why: outcome.question };
    default:
      return { decision: outcome.type, why: "reason" in outcome ? outcome.reason : undefined };
  }
}

interface Mismatch {
  /** The keys and indexes that lead to the mismatch, inside the compared values. */
  path: string[];
  recorded: Json;
  replayed: Json;
}

/**
 * Finds the first place where two values differ, as deep inside them as possible. Two events of different
 * types are reported whole.
 */
export function findFirstMismatch(
  recorded: Json = null,
  replayed: Json = null,
  path: string[] = [],
): Mismatch | undefined {
  if (canonicalJson(recorded) === canonicalJson(replayed)) return undefined;
  if (isJsonObject(recorded) && isJsonObject(replayed) && recorded.event === replayed.event) {
    for (const key of new Set([...Object.keys(recorded), ...Object.keys(replayed)])) {
      const innerMismatch = findFirstMismatch(recorded[key], replayed[key], [...path, key]);
      if (innerMismatch) return innerMismatch;
    }
  }
  if (Array.isArray(recorded) && Array.isArray(replayed) && recorded.length === replayed.length) {
    for (const [index, item] of recorded.entries()) {
      const innerMismatch = findFirstMismatch(item, replayed[index], [...path, String(index)]);
      if (innerMismatch) return innerMismatch;
    }
  }
  return { path, recorded, replayed };
}
