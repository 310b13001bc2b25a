import { canonicalJson, countWithNoun, formatProblems } from "@tercet/base";
import type { Choice, Escalation, Plan, Request, RunEvent, Step, TaskRef } from "@tercet/contracts";
import {
  countReplans,
  findPlanProblems,
  givenPlanOf,
  hasPlanner,
  isAcceptedOrSkipped,
  isContinuation,
  isReplanDue,
  isSetback,
  needsPlan,
  plansTheRest,
  policyForNextPlan,
  type Run,
  type StepState,
  specialistOf,
  unreadMessages,
  wasPlannedFrom,
  withLastStepCriteria,
} from "@tercet/run";
import { resultOfRun } from "../tasks/run-output.ts";
import { findUnacceptedChanges } from "../tasks/workspace.ts";
import { describeDroppedCommands } from "./dropped-commands.ts";
import { findUnchangedSteps, isHeldDuringReading } from "./messages.ts";
import { isIdle, issueRunLevelTask, raiseRequest, withdrawRequests } from "./tasks-and-requests.ts";

export function replanEvent(
  stepId: string | undefined,
  reason: string,
  { by_person = false, after_harm }: Partial<Pick<Escalation, "by_person" | "after_harm">> = {},
): RunEvent {
  return { type: "replan_called", step_id: stepId, reason, by_person, after_harm };
}

/**
 * A revised plan replaces the step that such a request is about. A question about whether a write happened still needs
 * its answer.
 */
export function isObsoleteAfterEscalation({ kind, cause, step_id }: Omit<Request, "id">): boolean {
  return step_id !== undefined && (kind === "approval" || cause === "attempts" || cause === "fault");
}

/** Calls for the rest of the plan, once a step with `then_plan` has been accepted. */
export function continuePlanning(run: Run): RunEvent[] {
  const isCalled = (id: string) =>
    wasPlannedFrom(run, id) || run.escalations.some(({ step_id, then_plan }) => then_plan && step_id === id);
  const step_id = run.steps.find(
    ({ step, progress }) => step.then_plan && progress.status === "accepted" && !isCalled(step.id),
  )?.step.id;
  if (step_id === undefined) return [];
  const reason = `The rest is planned from the output of ${step_id}.`;
  return [{ type: "replan_called", step_id, reason, by_person: false, then_plan: true }];
}

/** Lets running attempts be judged first, so that the planner is told everything that was done. */
export function requestPlanIfNeeded(run: Run): RunEvent[] {
  if (!needsPlan(run)) return [];
  const obsolete = isReplanDue(run) ? run.requests.filter(isObsoleteAfterEscalation) : [];
  if (obsolete.length > 0) return withdrawRequests(obsolete, "The plan is being revised.");
  const hasMessage = unreadMessages(run).length > 0;
  const blocking = run.requests.filter((request) => !hasMessage || !isHeldDuringReading(request));
  if (!isIdle({ ...run, requests: blocking })) return [];

  const given = givenPlan(run);
  if (given) return adoptOrAskApproval(run, withLastStepCriteria(given, run));
  if (!hasPlanner(run.blueprint))
    return hasMessage
      ? []
      : [askInsteadOfReplanning(run, "The blueprint has no planner to revise the plan.")];
  const { max_replans } = run.blueprint.limits;
  const isFree =
    run.plans.length === 0 ||
    hasMessage ||
    isContinuation(run.escalations) ||
    run.escalations.some(({ by_person }) => by_person);
  const usedUp = !isFree && countReplans(run) >= max_replans;
  if (usedUp)
    return [askInsteadOfReplanning(run, `The limit of ${countWithNoun(max_replans, "replan")} is used up.`)];
  return [issueRunLevelTask(run, "plan")];
}

export function onPlan(run: Run, proposed: Plan): RunEvent[] {
  const plan = withLastStepCriteria(proposed, run);
  const keptIds = run.steps.filter(isAcceptedOrSkipped).map(({ step }) => step.id);
  const idsWithChanges = run.steps
    .filter((state) => findUnacceptedChanges(run, state))
    .map(({ step }) => step.id);
  const problems = findPlanProblems(proposed, {
    goal: run.goal,
    keptIds,
    idsWithChanges,
    policy: policyForNextPlan(run),
  });
  if (problems.length > 0)
    return [askAboutPlanner(run, `Its plan is not valid:\n${formatProblems(problems)}`)];
  // After a look, the steps that were sketched before it may well be the right ones, and a message may ask for them.
  if (
    !isContinuation(run.escalations) &&
    unreadMessages(run).length === 0 &&
    repeatsEarlierPlan(run, plan, keptIds)
  ) {
    return [askInsteadOfReplanning(run, "The revised plan repeats an earlier one.")];
  }
  return adoptOrAskApproval(run, plan);
}

/** The goal's or the blueprint's own plan, until it has been adopted. */
function givenPlan(run: Run): Plan | undefined {
  return run.plans.length === 0 ? givenPlanOf(run.blueprint, run.goal) : undefined;
}

function adoptOrAskApproval(run: Run, plan: Plan): RunEvent[] {
  const request: Pick<Request, "kind" | "choices" | "plan"> = {
    kind: "approval",
    choices: ["approve", "deny"],
    plan,
  };
  const dropped = describeDroppedCommands(run, plan);
  if (dropped) return [raiseRequest(run, { ...request, cause: "dropped_criterion", message: dropped })];
  if (run.blueprint.approvals.plans === "never") return adoptPlan(run, plan);
  const isRevision = run.plans.length > 0 && !plansTheRest(run.escalations);
  const message = `May this ${isRevision ? "revised plan" : "plan"} be carried out?`;
  return [raiseRequest(run, { ...request, cause: "plan", message })];
}

/** A request is withdrawn with the step that it is about. */
export function adoptPlan(run: Run, plan: Plan): RunEvent[] {
  const writer = run.goal.plan ? "goal" : "blueprint";
  const unchanged = findUnchangedSteps(run, plan);
  const lastingIds = unchanged.flatMap(({ step, item_ids = [] }) => [step.id, ...item_ids]);
  const obsolete = run.requests.filter(
    ({ step_id }) => step_id !== undefined && !lastingIds.includes(step_id),
  );
  return [
    ...withdrawRequests(obsolete, "Its step has been changed."),
    {
      type: "plan_adopted",
      revision: run.plans.length + 1,
      plan,
      source: givenPlan(run) ? writer : "planner",
      is_continuation: plansTheRest(run.escalations) || undefined,
      unchanged_step_ids: unchanged.length > 0 ? unchanged.map(({ step }) => step.id) : undefined,
    },
  ];
}

/**
 * If the person gave a reason, the planner tries again. No event is needed for that, because the run still lacks a
 * plan.
 */
export function onPlanDenied(
  run: Run,
  { text, answerSummary }: { text?: string; answerSummary: string },
): RunEvent[] {
  return text && !givenPlan(run)
    ? []
    : [{ type: "failure_called", reason: `The plan was denied. ${answerSummary}` }];
}

export function onQuestion(run: Run, question: string): RunEvent[] {
  return [
    raiseRequest(run, { kind: "clarification", cause: "question", message: question, choices: ["reply"] }),
  ];
}

export function askAboutPlanner(run: Run, reason: string, task?: TaskRef): RunEvent {
  const problems = (run.down_servers ?? []).map(({ problem }) => problem);
  const message =
    problems.length > 0
      ? [...problems, `No plan could be made without those tools. Retry once they are back. ${reason}`].join(
          "\n",
        )
      : `The planner could not make a plan. ${reason}`;
  return raiseRequest(run, { kind: "review", cause: "fault", message, choices: ["retry", "fail"], task });
}

export function escalatedSteps(run: Run): StepState[] {
  return run.steps.filter(({ progress }) => progress.status === "escalated");
}

function askInsteadOfReplanning(run: Run, why: string): RunEvent {
  const steps = escalatedSteps(run);
  const reasons = run.escalations
    .filter(isSetback)
    .map(({ step_id, reason }) => `${step_id ?? "The run"}: ${reason}`);
  // Not even a person can make a run succeed with an answer that does not fit its schema.
  const canAccept =
    steps.length > 0
      ? steps.every(({ attempts }) => attempts.at(-1)?.result)
      : !("problem" in (resultOfRun(run) ?? {}));
  const accepting: Choice[] = canAccept ? ["accept"] : [];
  return raiseRequest(run, {
    kind: "review",
    cause: "replans",
    step_id: steps[0]?.step.id,
    message: `${why}${steps.length > 1 ? " The answer applies to each of these steps." : ""}\n${formatProblems(reasons)}`,
    choices:
      steps.length === 0
        ? ["replan", ...accepting, "fail"]
        : ["retry", "replan", ...accepting, "skip", "fail"],
  });
}

/** The same work under other ids or estimates is still the same plan. */
function repeatsEarlierPlan(run: Run, plan: Plan, keptIds: string[]): boolean {
  const work = (steps: Step[]) =>
    canonicalJson(
      steps.map((step) => [
        step.description,
        step.done_when,
        step.call,
        step.wait,
        step.criteria,
        step.inputs ?? [],
        step.for_each,
        step.writes,
        step.then_plan,
        specialistOf(step),
      ]),
    );
  const proposed = work(plan.steps);
  return run.plans.some(({ plan: { steps } }) => {
    const unfinished = steps.filter(({ id }) => !keptIds.includes(id));
    return work(steps) === proposed || work(unfinished) === proposed;
  });
}
