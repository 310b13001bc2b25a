import type { RunEvent } from "@tercet/contracts";
import { isInherited, ROLE_OF_TASK, type Run, type StepProgress, type StepState } from "@tercet/run";
import type { FinishedSpan } from "@tercet/runtime";
import { type Decision, spanOf } from "./decision.ts";
import { parentIdFor, stepSpanIdOf, stepStartOf } from "./span-ids.ts";

const EVENTS_THAT_END_STEPS: RunEvent["type"][] = [
  "step_accepted",
  "step_skipped",
  "plan_adopted",
  "run_ended",
];

/** A step that ends like this is why its run did not succeed. Any other was only under way when the run ended. */
const FAILURES: StepProgress["status"][] = [
  "skipped",
  "exhausted",
  "escalated",
  "task_faulted",
  "sent_to_person_by_critic",
];

/** The steps that one decision ended, and those that it sent back in spite of an `accept`. */
export function stepSpans(decision: Decision): FinishedSpan[] {
  const { run, at, events } = decision;
  const overtaken = events
    .filter((event) => event.type === "step_overtaken")
    .map(({ step_id }) =>
      spanOf(run, {
        name: "overtaken by other work",
        parent_span_id: parentIdFor(run, step_id),
        started_at: at,
        attributes: { "tercet.step.id": step_id },
      }),
    );
  return [...overtaken, ...stepsEndedBy(decision).flatMap((ended) => stepSpan(run, ended))];
}

interface EndedStep {
  state: StepState;
  isReplaced: boolean;
}

export function stepsEndedBy({ before, run, at, events }: Decision): EndedStep[] {
  if (!events.some(({ type }) => EVENTS_THAT_END_STEPS.includes(type))) return [];
  // The time alone does not tell, because two decisions may share a millisecond.
  const endedNow = (steps: StepState[] = []) => steps.filter(({ ended_at }) => ended_at === at);
  const endedBefore = new Set(endedNow(before?.steps).map(({ step }) => step.id));
  const ended = endedNow(run.steps).filter(({ step }) => !endedBefore.has(step.id));
  const replaced = run.replaced_steps.slice(before?.replaced_steps.length ?? 0);
  return [
    ...ended.map((state) => ({ state, isReplaced: false })),
    ...replaced.map((state) => ({ state, isReplaced: true })),
  ];
}

function stepSpan(run: Run, { state, isReplaced }: EndedStep): FinishedSpan[] {
  const { step, revision, progress, attempts, waited, batch, usage, ended_at } = state;
  const started_at = stepStartOf(state);
  if (!started_at) return [];
  const { status } = progress;
  const failure = !isReplaced && FAILURES.includes(status) ? status : undefined;
  const remark = isReplaced ? "replaced" : (failure ?? "unfinished");
  const own = attempts.filter((attempt) => !isInherited(attempt));
  const checks = own.flatMap(({ write_checks = [] }) => write_checks);
  const attributes = {
    "tercet.step.id": step.id,
    "tercet.step.status": status,
    "tercet.step.item_of": batch?.step_id,
    "tercet.step.attempts": own.length,
    "tercet.step.accepted_by": progress.status === "accepted" ? progress.accepted_by : undefined,
    "tercet.step.replaced": isReplaced || undefined,
    "tercet.step.faulted_role":
      progress.status === "task_faulted" ? ROLE_OF_TASK[progress.task.kind] : undefined,
    "tercet.step.cost_usd": Object.values(usage).reduce((sum, { cost_usd }) => sum + cost_usd, 0),
    "tercet.write_checks.rejected": checks.filter(({ verdict }) => verdict !== "accept").length,
    "tercet.plan.revision": revision,
    "tercet.wait.signal": step.wait?.signal,
    "tercet.wait.until": waited?.until,
  };
  const name = status === "accepted" ? `step ${step.id}` : `step ${step.id}: ${remark}`;
  return [
    spanOf(run, { span_id: stepSpanIdOf(run, state), name, started_at, ended_at, attributes, failure }),
  ];
}
