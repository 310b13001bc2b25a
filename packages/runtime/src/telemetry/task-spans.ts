import type { Attributes } from "@opentelemetry/api";
import { RunStoppedError } from "@tercet/bus";
import type { Criterion, FinalReview, Task, TaskOutcome, Verdict } from "@tercet/contracts";
import { failedCriterionTypesOf, isResumption, ROLE_OF_TASK } from "@tercet/run";
import { contentAttributes, inSpan, recordPastSpan, SpanKind } from "./spans.ts";

/** A shorter wait is the ordinary cost of passing a message, and would add a row to every task. */
const NOTABLE_WAIT_MS = 250;

/** Records a wait that has just ended, unless it was negligible. */
export function recordWait(kind: "worker" | "slot", waitedMs: number, attributes: Attributes): void {
  if (waitedMs < NOTABLE_WAIT_MS) return;
  recordPastSpan(`waited for a ${kind}`, waitedMs, { "tercet.wait.kind": kind, ...attributes });
}

export interface TaskEnding {
  outcome: TaskOutcome;
  /** What was thrown, if the outcome is a fault. */
  error?: unknown;
}

interface TracedTask {
  task: Task;
  /** The subject that the task came on, with its namespace. */
  destination: string;
  readCostUsd(): number;
}

/**
 * A task's one span. Jaeger shows the role beside the name, so the name says what the work was and how it came out.
 */
export function inTaskSpan(
  { task, destination, readCostUsd }: TracedTask,
  act: () => Promise<TaskEnding>,
): Promise<TaskOutcome> {
  const name = nameOf(task);
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": ROLE_OF_TASK[task.kind],
    "gen_ai.conversation.id": task.run_id,
    "messaging.system": "nats",
    "messaging.operation.name": "process",
    "messaging.operation.type": "process",
    "messaging.destination.name": destination,
    "messaging.message.id": task.task_id,
    "tercet.task.kind": task.kind,
    "tercet.step.id": "step" in task ? task.step.id : undefined,
    "tercet.attempt.number": "attempt_number" in task ? task.attempt_number : undefined,
    "tercet.write_check.tools": task.kind === "write_check" ? task.calls.map(({ tool }) => tool) : undefined,
  };
  // Whatever is thrown here, another delivery carries the task on.
  const start = { name, nameIfFailed: `${name}: handed back`, kind: SpanKind.CONSUMER, attributes };
  return inSpan(start, async (span) => {
    const { outcome, error } = await act();
    const { word, details } = error instanceof RunStoppedError ? STOPPED : describeOutcome(task, outcome);
    if (word) span.updateName(`${name}: ${word}`);
    span.setAttributes({
      "tercet.task.outcome": outcome.type,
      "tercet.task.cost_usd": readCostUsd(),
      ...details,
    });
    return outcome;
  });
}

function nameOf(task: Task): string {
  switch (task.kind) {
    case "setup":
      return "setup";
    case "plan":
      return "invoke_agent planner";
    case "execute":
      return `attempt ${task.attempt_number}${isResumption(task.task_id) ? ", resumed" : ""}`;
    case "write_check":
      return "write check";
    case "critique":
      return "verdict";
    case "merge_check":
      return "merge check";
    case "review":
      return "final review";
  }
}

interface OutcomeDescription {
  /** For the span's name. It is absent when there is nothing to remark on. */
  word?: string;
  details?: Attributes;
}

const STOPPED: OutcomeDescription = { word: "stopped", details: { "tercet.task.outcome": "stopped" } };

function describeOutcome(task: Task, outcome: TaskOutcome): OutcomeDescription {
  switch (outcome.type) {
    case "result": {
      const { status, halt } = outcome.result;
      return {
        word: halt ? "halted" : status === "completed" ? undefined : status,
        details: {
          "tercet.result.status": status,
          "tercet.halt.pattern": halt?.pattern,
          "tercet.halt.reason": halt?.reason,
        },
      };
    }
    case "verdict":
      return describeJudgement(outcome.verdict, criteriaOf(task));
    case "review":
      return describeJudgement(outcome.review, criteriaOf(task));
    case "write_check":
      return describeJudgement({ ...outcome.check, judged_by: "model", criteria_results: [] }, []);
    case "merge_check": {
      const failed = outcome.results.filter(({ passed, is_obsolete }) => !passed && !is_obsolete).length;
      return { word: failed > 0 ? "failed" : "passed", details: { "tercet.merge_check.failed": failed } };
    }
    case "fault":
      return {
        word: "fault",
        details: {
          "error.type": "fault",
          "tercet.fault.by_model": outcome.by_model,
          ...contentAttributes(() => ({ "tercet.fault.reason": outcome.reason })),
        },
      };
    case "evidence_too_large":
      return { word: "too large" };
    case "question":
    case "interrupted":
    case "paused":
      return { word: outcome.type };
    default:
      return {};
  }
}

function criteriaOf(task: Task): Criterion[] {
  if (task.kind === "critique") return [...task.step.criteria, ...(task.whole_run?.checks ?? [])];
  return task.kind === "review" ? (task.checks ?? []) : [];
}

type Judgement = Omit<FinalReview, "verdict"> & Pick<Verdict, "verdict" | "score">;

function describeJudgement(judgement: Judgement, criteria: Criterion[]): OutcomeDescription {
  const { verdict, judged_by, overruled, score, harm, reason, criteria_results } = judgement;
  const failedTypes = failedCriterionTypesOf(criteria_results, criteria);
  return {
    word: verdict,
    details: {
      "tercet.verdict": verdict,
      "tercet.verdict.judged_by": judged_by,
      "tercet.verdict.failed_criteria": failedTypes.length > 0 ? failedTypes : undefined,
      "tercet.verdict.overruled": overruled,
      "tercet.verdict.score": score,
      "tercet.verdict.found_harm": harm ? true : undefined,
      ...contentAttributes(() => ({ "tercet.verdict.reason": reason })),
    },
  };
}
