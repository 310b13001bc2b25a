import * as z from "zod";
import { findPlanProblems } from "./check-plan.ts";
import { isJsonObject, Json } from "./json.ts";
import { Limits } from "./limits.ts";
import { DEFAULT_BLUEPRINT, Name, Text } from "./names.ts";
import { Plan } from "./plan.ts";
import { type Checked, check } from "./problems.ts";
import { parseJson } from "./strict-json.ts";
import { decodeUnicode } from "./text.ts";
import { GoalWorkspace } from "./workspace.ts";

export const MAX_GOAL_BYTES = 512 * 1024;

/** Starts the id of a run whose goal brought none, so that no chosen id can collide with one. */
export const DERIVED_ID_PREFIX = "auto-";

export const newRunId = () => `run-${crypto.randomUUID().slice(-12)}`;

export const Goal = z.strictObject({
  run_id: Name.refine(
    (id) => !id.startsWith(DERIVED_ID_PREFIX),
    `must not start with "${DERIVED_ID_PREFIX}", which is reserved; choose another id`,
  )
    .optional()
    .describe("The same goal under the same id is one run."),
  goal: Text.describe("What is wanted."),
  input: Json.optional().describe("Any JSON. A step is shown only the parts that it points to."),
  blueprint: Name.optional().describe("One of those in the orchestrator's config."),
  scope: Text.max(256, "must have at most 256 characters")
    .optional()
    .describe("Whose data this is. Only runs of the same scope share lessons and playbooks."),
  limits: Limits.partial().optional().describe("They can only lower the blueprint's."),
  plan: Plan.optional().describe("Steps to run in place of the planner's."),
  workspace: GoalWorkspace.optional().describe("With no snapshot, the workspace starts empty."),
  stepped: z.boolean().optional().describe("Each attempt, and each verdict, waits for a step command."),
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
  const problems = findPlanProblems(checked.value.plan, { goal: checked.value, keptIds: [] });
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
  return parseJson(
    text,
    (cause) => `the body starts with { but is not JSON (${cause}); mend it, or send plain text`,
  );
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

export const blueprintNameOf = ({ blueprint }: Pick<Goal, "blueprint">) => blueprint ?? DEFAULT_BLUEPRINT;
