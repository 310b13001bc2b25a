import type { StoredMessage } from "@tercet/bus";
import {
  Blueprint,
  type Checked,
  checkGoal,
  DEFAULT_BLUEPRINT,
  decodeGoal,
  decodeUnicode,
  derivedRunId,
  type EventOf,
  excerpt,
  findBlueprintProblem,
  findSizeProblem,
  Goal,
  hashOf,
  isJsonObject,
  isMoment,
  type Json,
  listProblems,
  modelsOf,
  type Run,
  runIdOf,
  sha256,
  tighten,
} from "@tercet/contracts";
import { type OrchestratorConfig, openRunTrace, parseTraceparent } from "@tercet/runtime";

/** How a run starts. A goal that is refused starts one too, so that its sender can find out why. */
export interface Intake {
  start: EventOf<"run_started">;
  refusal?: string;
}

export type Terms = Pick<OrchestratorConfig, "blueprints" | "prices">;

export function takeIn(message: StoredMessage, terms: Terms): Intake {
  const decoded = decodeGoal(message.body);
  const run_id = runIdOf(message, decoded);
  const checked = admit(message, decoded, terms);
  if (checked.ok) return { start: startOf({ run_id, goal: checked.value, message }, terms) };

  const fields = decoded.ok && isJsonObject(decoded.value) ? decoded.value : {};
  const text = Goal.shape.goal.safeParse(fields.goal).data ?? decodeUnicode(message.body)?.trim();
  const start = startOf({ run_id, goal: { goal: excerpt(text || "(no text)", 200) }, message }, terms);
  return {
    start: { ...start, goal_hash: sha256(message.body), refused: true },
    refusal: `The goal was refused:\n${listProblems(checked.problems)}`,
  };
}

/** The run that records a goal whose id already belongs to another. */
export function conflictWith({ start }: Intake, message: StoredMessage): Intake {
  return {
    start: {
      ...start,
      run_id: derivedRunId(message),
      goal: { goal: excerpt(start.goal.goal, 200) },
      refused: true,
    },
    refusal: `The goal was refused: run_id "${start.run_id}" is in conflict with an earlier, different goal; choose another id.`,
  };
}

/** The same goal under today's blueprint and a whole new budget. A deadline that has passed is left behind. */
export function startOfRetry(
  old: Run,
  { run_id, message }: { run_id: string; message: StoredMessage },
  terms: Terms,
) {
  const { run_id: _id, limits: { deadline, ...limits } = {}, ...goal } = old.goal;
  const hasPassed = isMoment(deadline) && Date.parse(deadline ?? "") <= message.stored_at_ms;
  const again = { ...goal, limits: hasPassed ? limits : { ...limits, deadline } };
  // No acknowledgement of a goal leads to this run.
  return { ...startOf({ run_id, goal: again, message }, terms), goal_sequence: 0 };
}

function startOf(
  { run_id, goal, message }: { run_id: string; goal: Goal; message: StoredMessage },
  { blueprints, prices }: Terms,
): EventOf<"run_started"> {
  const blueprint = blueprints.get(goal.blueprint ?? DEFAULT_BLUEPRINT) ?? Blueprint.parse({});
  const models = modelsOf(blueprint);
  return {
    type: "run_started",
    run_id,
    goal,
    goal_hash: hashOf(goal),
    goal_sequence: message.sequence,
    blueprint: {
      ...blueprint,
      limits: tighten(blueprint.limits, goal.limits ?? {}, new Date().toISOString()),
    },
    prices: Object.fromEntries(Object.entries(prices).filter(([model]) => models.includes(model))),
    trace: openRunTrace(parseTraceparent(message.headers.traceparent)),
  };
}

function admit(message: StoredMessage, decoded: Checked<Json>, terms: Terms): Checked<Goal> {
  const tooLarge = findSizeProblem(message.body.length);
  if (tooLarge) return { ok: false, problems: [tooLarge] };
  const checked = decoded.ok ? checkGoal(decoded.value) : decoded;
  const problem = checked.ok && findBlueprintProblem(checked.value, terms);
  return problem ? { ok: false, problems: [problem] } : checked;
}
