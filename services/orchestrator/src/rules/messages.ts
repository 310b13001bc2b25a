import { canonicalJson } from "@tercet/base";
import type { LinkedStep, Plan, Request, RunEvent, Tell } from "@tercet/contracts";
import {
  givenPlanOf,
  hasPlanner,
  isAcceptedOrSkipped,
  isGoalOnlyStep,
  itemsOf,
  linkSteps,
  mergeCriteria,
  type Run,
  resultCriteriaOf,
  type StepState,
  unreadMessages,
  withLastStepCriteria,
  withoutItems,
} from "@tercet/run";
import { raiseRequest, resumeTask, withdrawRequests } from "./tasks-and-requests.ts";

// An unread message brings a run to a standstill: no step starts, and each attempt parks at its next turn or write. The
// planner then reads the message with all that has been done, and either revises the plan or carries on.

const MAX_MESSAGES = 100;

export interface TellInput {
  principal: string;
  command: Tell;
  /** When the bus stored it. */
  sent_at: string;
}

export function findMessageLimitProblem({ run_id, messages }: Run): string | undefined {
  return messages.length >= MAX_MESSAGES
    ? `Run ${run_id} and the runs before it have had ${MAX_MESSAGES} messages, which is the limit. Submit a new goal.`
    : undefined;
}

/** For a run that has not ended. A message that follows the planner's question is taken as the reply. */
export function onMessage(
  run: Run,
  { principal, command: { command_id, text }, sent_at }: TellInput,
): RunEvent[] {
  const reason = findMessageLimitProblem(run);
  if (reason) return [{ type: "command_refused", command_id, principal, reason }];
  const received: RunEvent = { type: "message_received", command_id, principal, text, sent_at };
  const question = run.requests.find(({ cause }) => cause === "question");
  if (question)
    return [
      received,
      { type: "request_answered", request_id: question.id, command_id, principal, choice: "reply", text },
    ];
  const outdated = run.requests.filter(({ cause }) => cause === "message");
  return [received, ...withdrawRequests(outdated, "Another message has come.")];
}

/**
 * A request about one step may stay open while the planner reads, and outlasts the reading if its step does. Any other
 * is either overtaken by the message, or must be answered first: the planner has to know whether a write happened.
 */
export function isHeldDuringReading({ kind, cause, step_id }: Request): boolean {
  return (
    step_id !== undefined &&
    (kind === "approval" || ["attempts", "fault", "caller", "evidence"].includes(cause))
  );
}

/** The requests about the plan or the finished work, which the planner's reading takes the place of. */
export function withdrawOvertakenRequests(run: Run): RunEvent[] {
  if (!run.is_planner_out_of_date || unreadMessages(run).length === 0 || !hasPlanner(run.blueprint))
    return [];
  const isAboutGivenPlan = run.plans.length === 0 && givenPlanOf(run.blueprint, run.goal) !== undefined;
  const overtaken = run.requests.filter(({ cause, step_id, plan }) =>
    plan
      ? !isAboutGivenPlan
      : cause === "replans" || (step_id === undefined && (cause === "fault" || cause === "evidence")),
  );
  return withdrawRequests(overtaken, "The planner is to read a message first.");
}

/** With no planner, a person reads the messages. If the goal was the run's one step and is done, it is done once more. */
export function readWithoutPlanner(run: Run): RunEvent[] {
  const unread = unreadMessages(run);
  if (unread.length === 0 || hasPlanner(run.blueprint) || run.plans.length === 0) return [];
  if (isGoalOnlyStep(run) && run.steps.every(isAcceptedOrSkipped) && run.requests.length === 0)
    return run.awaited_tasks.length + run.deferred_tasks.length > 0 ? [] : adoptFollowUpStep(run);
  if (run.requests.some(({ cause }) => cause === "message")) return [];
  const message = [
    "The run has been told something, and its blueprint has no planner to read it.",
    // As JSON, so that a message cannot pose as a line of this request.
    ...unread.map(({ principal, text }) => `- ${principal} said: ${JSON.stringify(text)}`),
    "Answer accept to carry on with the plan as it is, or fail to end the run. A step that a model does is shown the message.",
  ].join("\n");
  return [raiseRequest(run, { kind: "review", cause: "message", message, choices: ["accept", "fail"] })];
}

function adoptFollowUpStep(run: Run): RunEvent[] {
  const [step] = givenPlanOf(run.blueprint, run.goal)?.steps ?? [];
  if (!step) return [];
  const followUp = {
    ...step,
    id: `follow-up-${run.steps.length}`,
    description: `${step.description}\n\nThis has been done once, and the dependency is what came of it. Do only what the latest messages add or change.`,
    depends_on: run.steps.slice(-1).map((earlier) => earlier.step.id),
  };
  const plan = withLastStepCriteria({ steps: [followUp] }, run);
  return [
    {
      type: "plan_adopted",
      revision: run.plans.length + 1,
      plan,
      source: "blueprint",
      is_continuation: true,
    },
  ];
}

export function resumeInterruptedStep(run: Run): RunEvent[] {
  if (unreadMessages(run).length > 0) return [];
  for (const { progress } of run.steps)
    if (progress.status === "interrupted") return [resumeTask(run, progress.task)];
  return [];
}

/**
 * After a message, a step that a plan repeats goes on where it was, unless it or one of its items has escalated.
 * Otherwise only a wait does, so that a revision of other work does not start its time again.
 */
export function mayGoOnUnchanged(run: Run, state: StepState): boolean {
  if (unreadMessages(run).length === 0) return state.progress.status === "sleeping";
  const hasEscalated = [state, ...itemsOf(run, state)].some(
    ({ progress }) => progress.status === "escalated",
  );
  return !isAcceptedOrSkipped(state) && !hasEscalated;
}

/** A step is the same whether or not it is the last, which alone is given the criteria of the run's result. */
export function findUnchangedSteps(run: Run, plan: Plan): StepState[] {
  const termsOf = ({
    keeps_changes_of: _source,
    estimated_time_ms: _estimate,
    criteria,
    ...terms
  }: LinkedStep) => canonicalJson({ ...terms, criteria: mergeCriteria(criteria, resultCriteriaOf(run)) });
  const planned = new Set(linkSteps(plan.steps).map(termsOf));
  return withoutItems(run.steps).filter(
    (state) => mayGoOnUnchanged(run, state) && planned.has(termsOf(state.step)),
  );
}
