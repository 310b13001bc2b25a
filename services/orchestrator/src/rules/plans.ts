import {
  canonicalJson,
  counted,
  findPlanProblems,
  givenPlanOf,
  hasPlanner,
  isSettled,
  listProblems,
  needsPlan,
  type Plan,
  type Request,
  type Run,
  type RunEvent,
  type Step,
  type StepState,
  specialistOf,
  stepTermsOf,
  type TaskRef,
} from "@tercet/contracts";
import { isIdle, issueRunTask, raise, withdraw } from "./issue.ts";

export function callReplan(stepId: string | undefined, reason: string, { by_person = false } = {}): RunEvent {
  return { type: "replan_called", step_id: stepId, reason, by_person };
}

/** A revision replaces the step that such a request is about. Whether a write happened still matters. */
export function isMootAfterEscalation({ kind, cause, step_id }: Omit<Request, "id">): boolean {
  return step_id !== undefined && (kind === "approval" || cause === "attempts" || cause === "fault");
}

/** Lets running attempts be judged first, so that the planner is told everything that was done. */
export function seekPlan(run: Run): RunEvent[] {
  if (!needsPlan(run)) return [];
  const moot = run.requests.filter(isMootAfterEscalation);
  if (moot.length > 0) return withdraw(moot, "The plan is being revised.");
  if (!isIdle(run)) return [];

  const given = givenPlan(run);
  if (given) return [propose(run, given)];
  if (!hasPlanner(run.blueprint))
    return [askInsteadOfReplanning(run, "The blueprint has no planner to revise the plan.")];
  const { max_replans } = run.blueprint.limits;
  const usedUp = run.plans.length > max_replans && !run.escalations.some(({ by_person }) => by_person);
  if (usedUp)
    return [askInsteadOfReplanning(run, `The limit of ${counted(max_replans, "replan")} is used up.`)];
  return [issueRunTask(run, "plan")];
}

export function onPlan(run: Run, plan: Plan): RunEvent[] {
  const keptIds = run.steps.filter(isSettled).map(({ step }) => step.id);
  const problems = findPlanProblems(plan, { goal: run.goal, keptIds, terms: stepTermsOf(run.blueprint) });
  if (problems.length > 0) return [askAboutPlanner(run, `Its plan is not valid:\n${listProblems(problems)}`)];
  if (repeatsEarlierPlan(run, plan, keptIds)) {
    return [askInsteadOfReplanning(run, "The revised plan repeats an earlier one.")];
  }
  return [propose(run, plan)];
}

/** The goal's or the blueprint's own plan, until it has been adopted. */
function givenPlan(run: Run): Plan | undefined {
  return run.plans.length === 0 ? givenPlanOf(run.blueprint, run.goal) : undefined;
}

function propose(run: Run, plan: Plan): RunEvent {
  if (run.blueprint.approvals.plans === "never") return adopt(run, plan);
  const message = `May this ${run.plans.length === 0 ? "plan" : "revised plan"} be carried out?`;
  return raise(run, { kind: "approval", cause: "plan", message, choices: ["approve", "deny"], plan });
}

export function adopt(run: Run, plan: Plan): RunEvent {
  const writer = run.goal.plan ? "goal" : "blueprint";
  return {
    type: "plan_adopted",
    revision: run.plans.length + 1,
    plan,
    source: givenPlan(run) ? writer : "planner",
  };
}

/** With a reason to go on, the planner tries again. The run finds by itself that it still lacks a plan. */
export function onPlanDenied(run: Run, { text, said }: { text?: string; said: string }): RunEvent[] {
  return text && !givenPlan(run) ? [] : [{ type: "failure_called", reason: `The plan was denied. ${said}` }];
}

export function onQuestion(run: Run, question: string): RunEvent[] {
  return [raise(run, { kind: "clarification", cause: "question", message: question, choices: ["reply"] })];
}

export function askAboutPlanner(run: Run, reason: string, task?: TaskRef): RunEvent {
  const message = `The planner could not make a plan. ${reason}`;
  return raise(run, { kind: "review", cause: "fault", message, choices: ["retry", "fail"], task });
}

export function escalatedSteps(run: Run): StepState[] {
  return run.steps.filter(({ progress }) => progress.status === "escalated");
}

function askInsteadOfReplanning(run: Run, why: string): RunEvent {
  const steps = escalatedSteps(run);
  const reasons = run.escalations.map(({ step_id, reason }) => `${step_id ?? "The run"}: ${reason}`);
  const canAccept = steps.every(({ attempts }) => attempts.at(-1)?.result);
  return raise(run, {
    kind: "review",
    cause: "replans",
    step_id: steps[0]?.step.id,
    message: `${why}${steps.length > 1 ? " The answer applies to each of these steps." : ""}\n${listProblems(reasons)}`,
    choices:
      steps.length === 0
        ? ["replan", "accept", "fail"]
        : ["retry", "replan", ...(canAccept ? (["accept"] as const) : []), "skip", "fail"],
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
        step.criteria,
        step.inputs ?? [],
        step.for_each,
        specialistOf(step),
      ]),
    );
  const proposed = work(plan.steps);
  return run.plans.some(({ plan: { steps } }) => {
    const unfinished = steps.filter(({ id }) => !keptIds.includes(id));
    return work(steps) === proposed || work(unfinished) === proposed;
  });
}
