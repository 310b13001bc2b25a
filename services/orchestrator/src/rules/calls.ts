import {
  accessOf,
  type Criterion,
  findStepProblems,
  isSettled,
  listProblems,
  needsPlan,
  needsWorkspace,
  partsOf,
  quote,
  type Run,
  type RunEvent,
  type StepCall,
  type StepState,
  stepTermsOf,
  unsettledDependencies,
} from "@tercet/contracts";
import { withCriteria } from "../casting.ts";
import { issueCritique } from "./issue.ts";

/** In a stepped run the caller says when a step is done and when it is judged. It has no say in anything else. */

const MAX_ADDED_CRITERIA = 100;

interface Calling {
  principal: string;
  command: StepCall;
}

/** The steps that a call moves, or why it is refused. One that repeats an earlier call moves none. */
type Finding = StepState[] | string;

export function onStepCall(run: Run, { principal, command }: Calling): RunEvent[] {
  const { command_id, action, step_id } = command;
  const found = findMoved(run, command);
  if (typeof found === "string") return [{ type: "command_refused", command_id, principal, reason: found }];

  const steps = found.map(({ step }) => step.id);
  const called = { type: "step_called", command_id, principal, action, step_id, steps } as const;
  switch (command.action) {
    case "execute":
      return [called];
    case "verify":
      return [{ ...called, caller: { evidence: command.evidence, criteria: command.criteria } }];
    case "escalate": {
      const reason = `The run's caller, ${principal}, asks for a person at step ${step_id}: ${command.reason}`;
      const escalated = { ...called, reason: command.reason };
      return steps.length > 0
        ? [escalated, { type: "step_referred", step_id, reason }]
        : [{ ...escalated, remark: reason }];
    }
  }
}

/** Before a revision or a failure, every result is judged, whether or not its caller has asked. */
export function judgeHeldStep(run: Run): RunEvent[] {
  const cannotWait = needsPlan(run) || run.failure !== undefined;
  const held = run.steps.find(
    ({ progress, attempts }) => progress.status === "held" && (cannotWait || attempts.at(-1)?.caller),
  );
  return held ? [issueCritique(run, held)] : [];
}

function findMoved(run: Run, call: StepCall): Finding {
  if (!run.goal.stepped) return `Run ${run.run_id} drives itself, so its steps cannot be called.`;
  const state = run.steps.find(({ step }) => step.id === call.step_id);
  if (!state) {
    const known = run.steps.map(({ step }) => step.id).join(", ");
    return `Run ${run.run_id} has no step ${quote(call.step_id)}. ${known ? `Its steps are: ${known}.` : "It has no plan yet."}`;
  }
  const ending = run.ending ?? run.stop ?? (run.failure !== undefined && { status: "failed" });
  if (ending && !isSettled(state)) return `Run ${run.run_id} has ended: its status is ${ending.status}.`;
  if (call.action === "verify") return toVerify(run, state, call.criteria);
  return call.action === "execute" ? toExecute(run, state) : toEscalate(run, state);
}

const hasStatus = (status: string) => (state: StepState) => state.progress.status === status;

function toExecute(run: Run, state: StepState): Finding {
  const { id } = state.step;
  const pending = partsOf(run, state).filter(hasStatus("pending"));
  if (pending.length === 0) return [];
  if (needsPlan(run)) return `Step ${id} cannot start, because the plan is being revised.`;
  const missing = unsettledDependencies(run, state);
  if (missing.length > 0) return `Step ${id} cannot start before these are accepted: ${missing.join(", ")}.`;
  return state.step.for_each && !state.item_ids
    ? `Step ${id} has yet to be split into its items. Call again.`
    : pending;
}

function toVerify(run: Run, state: StepState, criteria: Criterion[]): Finding {
  const { id } = state.step;
  if (criteria.length > MAX_ADDED_CRITERIA)
    return `A call may add at most ${MAX_ADDED_CRITERIA} criteria, and this one has ${criteria.length}.`;
  const step = withCriteria(state.step, criteria);
  const problems = findStepProblems(step, stepTermsOf(run.blueprint));
  if (needsWorkspace(step) && !accessOf(run))
    problems.push("a criterion needs a workspace, and the run has none");
  // It would be a shell for a caller whose blueprint may give none.
  if (step.criteria.slice(state.step.criteria.length).some(({ type }) => type === "command"))
    problems.push("a caller cannot add a command criterion");
  if (problems.length > 0) return `With these criteria, step ${id} is not valid:\n${listProblems(problems)}`;

  const parts = partsOf(run, state);
  const unasked = parts.filter(hasStatus("held")).filter(({ attempts }) => !attempts.at(-1)?.caller);
  if (unasked.length > 0) return unasked;
  if (!parts.every(hasGoneToTheCritic)) return `Step ${id} has no result to verify. Execute it first.`;
  // The verdict that the caller is given must not seem to cover what it never saw.
  const isNew = ({ step, attempts }: StepState) => {
    const judged = withCriteria(step, attempts.at(-1)?.caller?.criteria ?? []);
    return withCriteria(judged, criteria).criteria.length > judged.criteria.length;
  };
  return parts.some(isNew)
    ? `Step ${id} has gone to the critic without these criteria, and a result is judged once.`
    : [];
}

/** A result that a person sent back unjudged never will. */
function hasGoneToTheCritic(state: StepState): boolean {
  const { progress, attempts } = state;
  const { result, verdict } = attempts.at(-1) ?? {};
  if (isSettled(state) || verdict) return true;
  return result !== undefined && progress.status !== "pending" && progress.status !== "referred";
}

function toEscalate(run: Run, state: StepState): Finding {
  const { step, progress, item_ids } = state;
  if (run.requests.some(({ step_id }) => step_id === step.id)) return [];
  if (isSettled(state)) return `Step ${step.id} has been ${progress.status} already.`;
  if (item_ids) return `Step ${step.id} is a batch. Name one of its items, such as ${item_ids[0]}.`;
  if (needsPlan(run)) return `Step ${step.id} is about to be replaced, because the plan is being revised.`;
  if (["pending", "held", "escalated"].includes(progress.status)) return [state];
  return `Step ${step.id} is being worked on. Wait for the outcome, and call again.`;
}
