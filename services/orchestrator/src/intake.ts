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
  type Json,
  listProblems,
  runIdOf,
  sha256,
  tighten,
} from "@tercet/contracts";
import { openRunTrace, parseTraceparent } from "@tercet/runtime";

/** How a run starts. A goal that is refused starts one too, so that its sender can find out why. */
export interface Intake {
  start: EventOf<"run_started">;
  refusal?: string;
}

export function takeIn(message: StoredMessage, blueprints: Map<string, Blueprint>): Intake {
  const decoded = decodeGoal(message.body);
  const fields = decoded.ok && isJsonObject(decoded.value) ? decoded.value : {};
  const common = {
    type: "run_started",
    run_id: runIdOf(message, decoded),
    goal_sequence: message.sequence,
    trace: openRunTrace(parseTraceparent(message.headers.traceparent)),
  } as const;

  const checked = admit(message, decoded, [...blueprints.keys()]);
  const blueprint =
    blueprints.get((checked.ok && checked.value.blueprint) || DEFAULT_BLUEPRINT) ?? Blueprint.parse({});
  if (checked.ok) {
    const goal = checked.value;
    return {
      start: { ...common, goal, goal_hash: hashOf(goal), blueprint: tighten(blueprint, goal.limits) },
    };
  }
  const text = Goal.shape.goal.safeParse(fields.goal).data ?? decodeUnicode(message.body)?.trim();
  return {
    start: {
      ...common,
      goal: { goal: excerpt(text || "(no text)", 200) },
      goal_hash: sha256(message.body),
      blueprint,
    },
    refusal: `The goal was refused:\n${listProblems(checked.problems)}`,
  };
}

/** The run that records a goal whose id already belongs to another. */
export function conflictWith({ start }: Intake, message: StoredMessage): Intake {
  return {
    start: { ...start, run_id: derivedRunId(message), goal: { goal: excerpt(start.goal.goal, 200) } },
    refusal: `The goal was refused: run_id "${start.run_id}" is in conflict with an earlier, different goal; choose another id.`,
  };
}

function admit(message: StoredMessage, decoded: Checked<Json>, blueprintNames: string[]): Checked<Goal> {
  const tooLarge = findSizeProblem(message.body.length);
  if (tooLarge) return { ok: false, problems: [tooLarge] };
  const checked = decoded.ok ? checkGoal(decoded.value) : decoded;
  const unknownBlueprint = checked.ok && findBlueprintProblem(checked.value, blueprintNames);
  return unknownBlueprint ? { ok: false, problems: [unknownBlueprint] } : checked;
}
