import * as z from "zod";
import type { Blueprint } from "./blueprint.ts";
import { findPlanProblems } from "./check-plan.ts";
import { findRepeatedKey, isJsonObject, Json } from "./json.ts";
import { accessOf } from "./landing.ts";
import { Limits } from "./limits.ts";
import { DEFAULT_BLUEPRINT, Name, Text } from "./names.ts";
import { needsWorkspace, Plan } from "./plan.ts";
import { findPriceProblems, type Prices } from "./prices.ts";
import { type Checked, check, quote } from "./problems.ts";
import { decodeUnicode, messageOf } from "./text.ts";
import { GoalWorkspace } from "./workspace.ts";

export const MAX_GOAL_BYTES = 512 * 1024;

/** Starts the id of a run whose goal brought none, so that no chosen id can collide with one. */
const DERIVED_ID_PREFIX = "auto-";

export const newRunId = () => `run-${crypto.randomUUID().slice(-12)}`;

export const Goal = z.strictObject({
  run_id: Name.refine(
    (id) => !id.startsWith(DERIVED_ID_PREFIX),
    `must not start with "${DERIVED_ID_PREFIX}", which is reserved; choose another id`,
  ).optional(),
  goal: Text,
  input: Json.optional(),
  blueprint: Name.optional(),
  limits: Limits.partial().optional(),
  plan: Plan.optional(),
  /** With no snapshot, the workspace starts empty. */
  workspace: GoalWorkspace.optional(),
});
export type Goal = z.infer<typeof Goal>;

export function checkGoal(value: unknown): Checked<Goal> {
  const checked = check(Goal, value);
  if (!checked.ok) return checked;
  const { run_id, workspace } = checked.value;
  if (workspace?.snapshot?.startsWith(`${run_id}/`) === false)
    return {
      ok: false,
      problems: ["workspace.snapshot was uploaded for another run_id; upload the folder again"],
    };
  if (!checked.value.plan) return checked;
  const problems = findPlanProblems(checked.value.plan, { input: checked.value.input, keptIds: [] });
  return problems.length === 0 ? checked : { ok: false, problems: problems.map((text) => `plan.${text}`) };
}

export function findSizeProblem(bytes: number): string | undefined {
  if (bytes <= MAX_GOAL_BYTES) return undefined;
  const size = `${Math.ceil(bytes / 1024)} KiB, over the limit of ${MAX_GOAL_BYTES / 1024} KiB`;
  return `the goal is ${size}; shorten goal and input, and let a tool fetch large data`;
}

/** A message body as a value for `checkGoal`. A body that does not start with `{` is the goal's text. */
export function decodeGoal(body: Uint8Array): Checked<Json> {
  const text = decodeUnicode(body)?.trim();
  if (text === undefined) return { ok: false, problems: ["the body is not Unicode text; send it as UTF-8"] };
  if (!text.startsWith("{")) return { ok: true, value: { goal: text } };
  try {
    const value: Json = JSON.parse(text);
    const repeated = findRepeatedKey(text);
    if (repeated === undefined) return { ok: true, value };
    return { ok: false, problems: [`the field ${quote(repeated)} stands twice in one object; keep one`] };
  } catch (error) {
    const problem = `the body starts with { but is not JSON (${messageOf(error)}); mend it, or send plain text`;
    return { ok: false, problems: [problem] };
  }
}

export function findBlueprintProblem(
  goal: Goal,
  { blueprints, prices }: { blueprints: Map<string, Blueprint>; prices: Prices },
): string | undefined {
  const { blueprint: name = DEFAULT_BLUEPRINT, limits, plan, workspace } = goal;
  const blueprint = blueprints.get(name);
  if (blueprint && !accessOf({ goal, blueprint })) {
    if (workspace) return `the goal has a workspace, and blueprint "${name}" has workspace.access none`;
    const step = plan?.steps.find(needsWorkspace);
    if (step)
      return `step ${step.id} needs a workspace; give --workspace, or set the blueprint's workspace.access`;
  }
  if (blueprint)
    return limits?.max_cost_usd === undefined ? undefined : findPriceProblems(blueprint, prices)[0];
  return `blueprint "${name}" is not in the orchestrator's config; use one of: ${[...blueprints.keys()].join(", ")}`;
}

interface StoredGoal {
  body: Uint8Array;
  sequence: number;
  stored_at_ms: number;
}

/** The run that a goal on the bus belongs to, whether or not the goal is valid. */
export function runIdOf(stored: StoredGoal, decoded = decodeGoal(stored.body)): string {
  const given = decoded.ok && isJsonObject(decoded.value) ? decoded.value.run_id : undefined;
  return Goal.shape.run_id.safeParse(given).data ?? derivedRunId(stored);
}

/** The same on every delivery. The time keeps it unique if the stream is ever made anew. */
export function derivedRunId({ sequence, stored_at_ms }: StoredGoal, kind: "" | "retry-" = ""): string {
  return `${DERIVED_ID_PREFIX}${kind}${sequence}-${stored_at_ms.toString(36)}`;
}
