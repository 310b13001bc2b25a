import type { AboutRun, GivenAnswer, PlanTask, ReviewTask } from "@tercet/contracts";
import {
  describeAnswerToServer,
  describeCall,
  describeOpenWait,
  distinctWrites,
  isAcceptedOrSkipped,
  isSetback,
  itemsOf,
  mayCarryOn,
  type Run,
  type StepState,
  specOf,
  stepOrItsItems,
  withoutItems,
  writesOfRun,
} from "@tercet/run";
import { mayGoOnUnchanged } from "../rules/messages.ts";
import { rejectionsOf } from "./about-step.ts";
import { checksLeftForFinalReview } from "./final-review-scope.ts";
import { findOutputsToReplace } from "./run-output.ts";
import { findUnacceptedChanges } from "./workspace.ts";

// What the planner and the critic are told about the run so far.

export function aboutRun(run: Run): AboutRun {
  const escalations = run.plans.flatMap(({ because }) => because).filter(isSetback);
  return {
    input: run.goal.input,
    spec: specOf(run),
    revised_because: escalations.map(({ reason }) => reason),
    dropped_steps: run.replaced_steps
      .filter(
        (state) => (!state.batch || state.attempts.length > 0) && !hasStepWithSameDescription(run, state),
      )
      .map((state) => ({
        description: state.step.description,
        item: state.batch?.item,
        last_rejection: rejectionsOf(state).at(-1),
      })),
    interventions: [...run.earlier_answers, ...run.answers].flatMap(interventionIn),
    checks: checksLeftForFinalReview(run),
  };
}

export function stepsToReview(run: Run): ReviewTask["steps"] {
  const hasWait = run.steps.some(({ step }) => step.wait);
  return withoutItems(run.steps).map((state) => {
    const kept = asKeptStep(state);
    const isVerified = kept.status === "accepted" && kept.accepted_by !== "person";
    const mechanical = state.step.criteria.filter(
      ({ type }) => type !== "custom" && type !== "output_exists",
    );
    return {
      ...kept,
      depends_on: hasWait ? state.step.depends_on : undefined,
      evidence: [state, ...itemsOf(run, state).filter(needsSecondLook)].flatMap(
        ({ attempts }) => attempts.at(-1)?.result?.evidence ?? [],
      ),
      passed_checks: isVerified && mechanical.length > 0 ? mechanical : undefined,
    };
  });
}

/**
 * The review has every item's output and writes, and the critic's model has mostly held those against the item's whole record. Excerpts
 * of all the items' calls would say it again, at several times the length.
 */
function needsSecondLook({ progress, attempts }: StepState): boolean {
  const wasJudgedByModel = progress.status === "accepted" && progress.accepted_by === "model";
  return (
    !wasJudgedByModel || attempts.some(({ writes }) => writes.some(({ outcome }) => outcome === "unknown"))
  );
}

export function attemptsToReview(run: Run): ReviewTask["attempts"] {
  return [...run.replaced_steps, ...run.steps].flatMap(({ progress, attempts }) =>
    attempts.map((attempt) => ({
      run_id: attempt.run_id ?? run.run_id,
      attempt_id: attempt.id,
      is_accepted: progress.status === "accepted" && attempt === attempts.at(-1),
    })),
  );
}

function hasStepWithSameDescription(run: Run, { step, batch }: StepState): boolean {
  return !batch && run.steps.some((other) => !other.batch && other.step.description === step.description);
}

function interventionIn({
  call,
  choice,
  text,
  arguments: edited,
  elicitation,
  values,
}: GivenAnswer): string[] {
  if (call && elicitation)
    return [`During ${describeCall(call)}: ${describeAnswerToServer({ elicitation, choice, values, text })}`];
  if (!call || (choice !== "deny" && !edited)) return [];
  const action = edited
    ? `changed ${describeCall(call)} to ${JSON.stringify(edited)}`
    : `denied ${describeCall(call)}`;
  return [`The person ${action}.${text ? ` They said: ${text}` : ""}`];
}

export function revisionOf(run: Run): PlanTask["revising"] {
  const finished = run.steps.filter(isAcceptedOrSkipped);
  const tried = (state: StepState) => ({
    last_result: state.attempts.findLast(({ result }) => result)?.result,
    rejections: rejectionsOf(state),
  });
  const itemsLeft = (state: StepState) =>
    itemsOf(run, state).flatMap((item) =>
      item.batch && !isAcceptedOrSkipped(item)
        ? [{ id: item.step.id, item: item.batch.item, ...tried(item) }]
        : [],
    );
  return {
    plan_from: run.escalations.flatMap(({ step_id, then_plan }) => (then_plan && step_id ? [step_id] : [])),
    reasons: run.escalations
      .filter(isSetback)
      .map(({ step_id, reason }) => (step_id ? `Step ${step_id}: ${reason}` : reason)),
    outputs_to_replace: findOutputsToReplace(run),
    spec: specOf(run),
    kept: withoutItems(finished).map(asKeptStep),
    taken_ids: finished.map(({ step }) => step.id),
    unfinished: withoutItems(run.steps)
      .filter((state) => !isAcceptedOrSkipped(state))
      .map((state) => ({
        step: state.step,
        ...tried(state),
        ...(mayGoOnUnchanged(run, state) && standingOf(run, state)),
        unaccepted_changes: findUnacceptedChanges(run, state),
        items: state.item_ids && itemsLeft(state),
      })),
    writes: distinctWrites(writesOfRun(run)),
    may_carry_on: mayCarryOn(run) || undefined,
  };
}

/** Where a step stands while the planner reads a message, and what it will do without its model if it goes on. */
function standingOf(run: Run, state: StepState) {
  const parts = stepOrItsItems(run, state);
  const calls = parts.flatMap(({ progress }) => {
    if (progress.status === "awaiting_call_ruling") return [progress.call];
    const ruling = progress.status === "interrupted" ? progress.task.ruling : undefined;
    const isSpent = parts.some(({ attempts }) =>
      attempts
        .at(-1)
        ?.writes.some(({ call_id, outcome }) => call_id === ruling?.call.call_id && outcome === "succeeded"),
    );
    return ruling && ["approve", "repeat", "accept"].includes(ruling.choice) && !isSpent
      ? [{ ...ruling.call, arguments: ruling.arguments ?? ruling.call.arguments }]
      : [];
  });
  const { progress, waited, step } = state;
  const standing =
    progress.status === "sleeping"
      ? `waiting ${describeOpenWait({ signal: step.wait?.signal, until: waited?.until })}`
      : parts.some(({ attempts }) => attempts.length > 0)
        ? "begun"
        : "not begun";
  return {
    standing,
    calls_put_to_a_person: calls.length > 0 ? calls.map(({ call_id: _id, ...call }) => call) : undefined,
  };
}

/** For a step that is accepted or skipped. */
function asKeptStep({ step: { id, description, wait }, batch, progress, signalled_by }: StepState) {
  const what = batch
    ? { id, item_of: batch.step_id, item: batch.item }
    : { id, description, waited_for: wait, signalled_by };
  return progress.status === "accepted" ? { ...what, ...progress } : { ...what, status: "skipped" as const };
}
