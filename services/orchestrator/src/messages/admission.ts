import {
  type Checked,
  decodeText,
  excerpt,
  findUnsafeJson,
  formatProblems,
  hashOf,
  isDateTime,
  isJsonObject,
  type Json,
  sha256,
} from "@tercet/base";
import { isGoalSubject, type StoredMessage, subjects, submitterOfGoal } from "@tercet/bus";
import type { OrchestratorConfig } from "@tercet/config";
import { Blueprint, DEFAULT_BLUEPRINT, type EventOf, Goal, type Retry, Scope } from "@tercet/contracts";
import {
  type AdmissionPolicy,
  type AdmittedGoal,
  admitGoal,
  checkGoal,
  decodeGoal,
  derivedRunId,
  findAccessProblem,
  findGoalSizeProblem,
  findStepProblems,
  isAcceptedOrSkipped,
  lowerLimits,
  mayUseScope,
  ownershipOf,
  pricesUsedBy,
  principalNamed,
  type Run,
  runIdOfGoalMessage,
  stepPolicyOf,
  workspaceAccessOf,
} from "@tercet/run";
import { openRunTrace, parseTraceparent } from "@tercet/runtime";

export type GoalPolicy = AdmissionPolicy & Pick<OrchestratorConfig, "access">;

/** How a run starts. A goal that is refused starts one too, so that its sender can find out why. */
export interface Admission {
  start: EventOf<"run_started">;
  refusal?: string;
  /** Set if the goal is valid in itself, so that an orchestrator with another config might take it. */
  configProblem?: string;
}

export function admitGoalMessage(message: StoredMessage, policy: GoalPolicy, now: string): Admission {
  const decoded = decodeGoal(message.body);
  const problem = findSubmitterProblem(message) ?? findGoalSizeProblem(message.body.length);
  const read: Checked<Json> = problem ? { ok: false, problems: [problem] } : decoded;
  const checked = read.ok ? checkGoal(read.value) : read;
  const denial = checked.ok ? findSenderProblem(message, checked.value, policy) : undefined;
  const permitted: Checked<Goal> = denial ? { ok: false, problems: [denial] } : checked;
  const admitted = permitted.ok ? admitGoal(permitted.value, policy) : permitted;
  // The hash is of the goal as it was sent, which is what its sender can compare.
  const goal_hash = checked.ok ? hashOf(checked.value) : sha256(message.body);
  if (admitted.ok)
    return {
      start: {
        ...startEventOf(
          admitted.value,
          { run_id: runIdOfGoalMessage(message, decoded), message, now },
          policy,
        ),
        goal_hash,
      },
    };
  return {
    start: { ...startEventOfRefusedGoal(message, policy, now), goal_hash },
    refusal: `The goal was refused:\n${formatProblems(admitted.problems)}`,
    configProblem: permitted.ok ? admitted.problems[0] : undefined,
  };
}

/** Every key may publish with no name, so once any key is restricted, such a goal could be that key's. */
function findSenderProblem(
  { subject }: StoredMessage,
  goal: Goal,
  { access }: GoalPolicy,
): string | undefined {
  const name = submitterOfGoal(subject);
  if (name) return findAccessProblem(principalNamed(name, access), ownershipOf({ goal }));
  return access.size > 0
    ? "the config has access, so a goal must say who sends it; publish it on tercet.goals.<the name of your key>, and if NATS denies that, run tercet keys again"
    : undefined;
}

/** Such a goal would run, and its result would reach nobody. */
function findSubmitterProblem({ subject }: StoredMessage): string | undefined {
  if (subject === subjects.goals || submitterOfGoal(subject)) return undefined;
  return "the submitter's name in the subject must be 1 to 128 letters, digits, - or _";
}

/**
 * The start event for a goal that will not run. It keeps the id and the first words, and checks nothing, because
 * checking may be what crashes.
 */
export function startEventOfRefusedGoal(
  message: StoredMessage,
  policy: GoalPolicy,
  now: string,
): EventOf<"run_started"> {
  const decoded = decodeGoal(message.body);
  const fields = decoded.ok && isJsonObject(decoded.value) ? decoded.value : {};
  const text = Goal.shape.goal.safeParse(fields.goal).data ?? decodeText(message.body)?.trim();
  // With its scope, the run is found when that scope is erased.
  const goal = { goal: excerpt(text || "(no text)", 200), scope: Scope.safeParse(fields.scope).data };
  const start = startEventOf(
    { goal, blueprint: defaultBlueprintIn(policy) },
    { run_id: runIdOfGoalMessage(message, decoded), message, now },
    policy,
  );
  // A client sends a goal with its defaults filled in, so this is the hash that it expects.
  const goal_hash = decoded.ok && !findUnsafeJson(fields) ? hashOf(fields) : sha256(message.body);
  const isScopeAllowed = start.submitter
    ? mayUseScope(principalNamed(start.submitter, policy.access), goal.scope)
    : policy.access.size === 0;
  return { ...start, goal_hash, refused: true, scope_denied: isScopeAllowed ? undefined : true };
}

const defaultBlueprintIn = ({ blueprints }: AdmissionPolicy) =>
  blueprints.get(DEFAULT_BLUEPRINT) ?? Blueprint.parse({});

/** The run that records a goal whose id already belongs to another. */
export function admissionOfConflictingGoal({ start }: Admission, message: StoredMessage): Admission {
  return {
    start: {
      ...start,
      run_id: derivedRunId(message),
      requested_run_id: start.run_id,
      goal: { goal: excerpt(start.goal.goal, 200), scope: start.goal.scope },
      refused: true,
    },
    refusal: `The goal was refused: run_id "${start.run_id}" is in conflict with an earlier, different goal; choose another id.`,
  };
}

/** Whether today's blueprint would take an old run's goal, and the steps that it left unfinished. */
export function findRetryProblem(old: Run, { setup }: Retry, policy: AdmissionPolicy): string | undefined {
  const { goal, steps } = old;
  if (setup !== undefined && !workspaceAccessOf(old))
    return `Run ${old.run_id} has no workspace, so it takes no setup.`;
  const admitted = admitGoal(goal, policy);
  if (!admitted.ok) return admitted.problems[0];
  const allowed = stepPolicyOf(admitted.value.blueprint);
  return steps
    .filter((state) => !isAcceptedOrSkipped(state))
    .flatMap(({ step }) =>
      findStepProblems(step, allowed).map((problem) => `Step ${step.id}: ${problem}`),
    )[0];
}

/**
 * The start event for a retry: the same goal, under today's blueprint and with a new budget. A deadline that has
 * passed is dropped. A stepped run becomes an ordinary run, because its caller does not know about the retry.
 */
export function startEventOfRetry(
  old: Run,
  { setup, ...origin }: RunOrigin & Pick<Retry, "setup">,
  policy: AdmissionPolicy,
) {
  const { run_id: _id, stepped: _stepped, limits: { deadline, ...limits } = {}, ...rest } = old.goal;
  const hasPassed = isDateTime(deadline) && Date.parse(deadline ?? "") <= origin.message.stored_at_ms;
  const goal = {
    ...rest,
    limits: hasPassed ? limits : { ...limits, deadline },
    ...(setup !== undefined && { workspace: { ...rest.workspace, setup } }),
  };
  const admitted = admitGoal(goal, policy);
  // The retry is on record by now, so it starts even if the config has changed since it was checked.
  const start = startEventOf(
    admitted.ok ? admitted.value : { goal, blueprint: old.blueprint },
    origin,
    policy,
  );
  return { ...start, schedule: old.schedule, submitter: old.submitter };
}

interface RunOrigin {
  run_id: string;
  /** The goal or the command that starts the run. */
  message: StoredMessage;
  /** By the bus's clock. */
  now: string;
}

export function startEventOf(
  { goal, blueprint }: AdmittedGoal,
  { run_id, message, now }: RunOrigin,
  { prices }: AdmissionPolicy,
): EventOf<"run_started"> {
  return {
    type: "run_started",
    run_id,
    goal,
    goal_hash: hashOf(goal),
    // `goal_sequence` lets a sender find its run from the publish acknowledgement. A run that a command starts has no
    // such acknowledgement, so it gets 0.
    goal_sequence: isGoalSubject(message.subject) ? message.sequence : 0,
    submitter: submitterOfGoal(message.subject),
    blueprint: {
      ...blueprint,
      limits: lowerLimits(blueprint.limits, goal.limits ?? {}, now),
    },
    prices: pricesUsedBy(blueprint, prices),
    needs_setup: workspaceAccessOf({ goal, blueprint }) ? true : undefined,
    trace: openRunTrace(parseTraceparent(message.headers.traceparent)),
  };
}
