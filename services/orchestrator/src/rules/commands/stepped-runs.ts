import { formatProblems, quote } from "@tercet/base";
import type { Criterion, RunEvent, StepCommand } from "@tercet/contracts";
import {
  findStepProblems,
  isAcceptedOrSkipped,
  needsPlan,
  needsWorkspace,
  type Run,
  type StepState,
  stepOrItsItems,
  stepPolicyOf,
  unfinishedDependencies,
  workspaceAccessOf,
} from "@tercet/run";
import { withCriteria } from "../../tasks/step-settings.ts";
import { issueCritique } from "../tasks-and-requests.ts";

// In a stepped run the caller decides when a step is executed and when it is judged, and nothing else.

const MAX_ADDED_CRITERIA = 100;

interface StepCommandInput {
  principal: string;
  command: StepCommand;
}

/**
 * The steps that a command affects, or the reason why it is refused. A command that repeats an earlier command affects
 * no step.
 */
type StepsOrRefusal = StepState[] | string;

export function onStepCommand(run: Run, { principal, command }: StepCommandInput): RunEvent[] {
  const { command_id, action, step_id } = command;
  const found = findAffectedSteps(run, command);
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
export function issueCritiqueOfUnverifiedResult(run: Run): RunEvent[] {
  const cannotWait = needsPlan(run) || run.pending_failure !== undefined;
  const unverified = run.steps.find(
    ({ progress, attempts }) =>
      progress.status === "awaiting_verify_command" && (cannotWait || attempts.at(-1)?.caller),
  );
  return unverified ? [issueCritique(run, unverified)] : [];
}

function findAffectedSteps(run: Run, command: StepCommand): StepsOrRefusal {
  if (!run.goal.stepped) return `Run ${run.run_id} drives itself, so its steps cannot be called.`;
  const state = run.steps.find(({ step }) => step.id === command.step_id);
  if (!state) {
    const known = run.steps.map(({ step }) => step.id).join(", ");
    return `Run ${run.run_id} has no step ${quote(command.step_id)}. ${known ? `Its steps are: ${known}.` : "It has no plan yet."}`;
  }
  const ending =
    run.ending ?? run.pending_stop ?? (run.pending_failure !== undefined && { status: "failed" });
  if (ending && !isAcceptedOrSkipped(state))
    return `Run ${run.run_id} has ended: its status is ${ending.status}.`;
  if (state.step.wait && !isAcceptedOrSkipped(state))
    return `Step ${state.step.id} is a wait, which begins and ends by itself.`;
  if (command.action === "verify") return findStepsToVerify(run, state, command.criteria);
  return command.action === "execute" ? findStepsToExecute(run, state) : findStepsToEscalate(run, state);
}

const hasStatus = (status: string) => (state: StepState) => state.progress.status === status;

function findStepsToExecute(run: Run, state: StepState): StepsOrRefusal {
  const { id } = state.step;
  const pending = stepOrItsItems(run, state).filter(hasStatus("pending"));
  if (pending.length === 0) return [];
  if (needsPlan(run)) return `Step ${id} cannot start, because the plan is being revised.`;
  const missing = unfinishedDependencies(run, state);
  if (missing.length > 0) return `Step ${id} cannot start before these are accepted: ${missing.join(", ")}.`;
  return state.step.for_each && !state.item_ids
    ? `Step ${id} has yet to be split into its items. Call again.`
    : pending;
}

function findStepsToVerify(run: Run, state: StepState, criteria: Criterion[]): StepsOrRefusal {
  const { id } = state.step;
  if (criteria.length > MAX_ADDED_CRITERIA)
    return `A call may add at most ${MAX_ADDED_CRITERIA} criteria, and this one has ${criteria.length}.`;
  const step = withCriteria(state.step, criteria);
  const problems = findStepProblems(step, stepPolicyOf(run.blueprint));
  if (needsWorkspace(step) && !workspaceAccessOf(run))
    problems.push("a criterion needs a workspace, and the run has none");
  // A command criterion would give the caller a shell, which its blueprint may not allow.
  if (step.criteria.slice(state.step.criteria.length).some(({ type }) => type === "command"))
    problems.push("a caller cannot add a command criterion");
  if (problems.length > 0)
    return `With these criteria, step ${id} is not valid:\n${formatProblems(problems)}`;

  const parts = stepOrItsItems(run, state);
  const unasked = parts
    .filter(hasStatus("awaiting_verify_command"))
    .filter(({ attempts }) => !attempts.at(-1)?.caller);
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

/** A result that a person sent back before it was judged never goes to the critic. */
function hasGoneToTheCritic(state: StepState): boolean {
  const { progress, attempts } = state;
  const { result, verdict } = attempts.at(-1) ?? {};
  if (isAcceptedOrSkipped(state) || verdict) return true;
  return (
    result !== undefined && progress.status !== "pending" && progress.status !== "sent_to_person_by_caller"
  );
}

function findStepsToEscalate(run: Run, state: StepState): StepsOrRefusal {
  const { step, progress, item_ids } = state;
  if (run.requests.some(({ step_id }) => step_id === step.id)) return [];
  if (isAcceptedOrSkipped(state)) return `Step ${step.id} has been ${progress.status} already.`;
  if (item_ids) return `Step ${step.id} is a batch. Name one of its items, such as ${item_ids[0]}.`;
  if (needsPlan(run)) return `Step ${step.id} is about to be replaced, because the plan is being revised.`;
  if (["pending", "awaiting_verify_command", "escalated"].includes(progress.status)) return [state];
  return `Step ${step.id} is being worked on. Wait for the outcome, and call again.`;
}
