import { type Checked, check, type Json, type JsonObject, quote, tryParseJson } from "@tercet/base";
import {
  DEFAULT_SPECIALIST,
  Plan,
  type PlanTask,
  SHELL_TOOL,
  type TaskOutcome,
  type Tool,
} from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { findPlanProblems, isAllowedByWrites, isWorkspaceTool, matchesTool } from "@tercet/run";
import * as z from "zod";
import type { CataloguesBySpecialist } from "./catalogues.ts";

// A draft is the plan as the model writes it. Its schema is flatter than the plan's contract, because the API
// refuses bounds and free-form objects. Each list item ends with a short field, because otherwise the model
// may stop a list after one item.
const DraftCriterion = z.object({
  name: z.string(),
  type: z.enum([
    "output_exists",
    "contains_text",
    "matches_regex",
    "json_schema",
    "tool_called",
    "file_exists",
    "command",
    "custom",
  ]),
  expected: z.string(),
  source: z.enum(["output", "tool_results"]),
});

const DraftStep = z.object({
  id: z.string(),
  specialist: z.string().default(DEFAULT_SPECIALIST),
  description: z.string(),
  depends_on: z.array(z.string()),
  for_each: z.string(),
  inputs: z.array(z.string()),
  pinned: z.array(z.string()),
  keeps_changes_of: z.string().default(""),
  writes: z.array(z.string()).default(["*"]),
  then_plan: z.boolean().default(false),
  done_when: z.string(),
  must_act: z.boolean(),
  criteria: z.array(DraftCriterion),
  estimated_time_ms: z.number(),
});

const Draft = z.object({
  question: z.string(),
  spec: z.object({ scope: z.string(), constraints: z.array(z.string()), acceptance: z.array(z.string()) }),
  steps: z.array(DraftStep),
});

const PlainStep = DraftStep.omit({ specialist: true, keeps_changes_of: true }).extend({
  // The model is shown no default, so that it chooses.
  writes: DraftStep.shape.writes.unwrap(),
});
const draftSchemaWith = (step: z.ZodObject) => answerSchema(Draft.extend({ steps: z.array(step) }));
const PLAIN_SCHEMA = draftSchemaWith(PlainStep);

/** The schema has `specialist` and `keeps_changes_of` only if there is something to choose. */
export function answerSchemaFor(task: PlanTask): JsonObject {
  const [specialists, idsWithChanges] = [Object.keys(task.terms.executors), idsWithChangesIn(task)];
  if (specialists.length === 1 && idsWithChanges.length === 0) return PLAIN_SCHEMA;
  return draftSchemaWith(
    PlainStep.extend({
      ...(specialists.length > 1 && { specialist: z.enum(specialists) }),
      ...(idsWithChanges.length > 0 && { keeps_changes_of: z.enum(["", ...idsWithChanges]) }),
    }),
  );
}

function idsWithChangesIn({ revising }: PlanTask): string[] {
  return (revising?.unfinished ?? []).flatMap(({ step, unaccepted_changes }) =>
    unaccepted_changes ? [step.id] : [],
  );
}

/**
 * Turns the model's answer into a plan or a question. If the answer is invalid, returns all of its problems
 * at once.
 */
export function parseDraft(
  answer: Json,
  task: PlanTask,
  catalogues: CataloguesBySpecialist,
): Checked<TaskOutcome> {
  const draft = check(Draft, answer);
  if (!draft.ok) return draft;
  const { question, spec, steps } = draft.value;
  if (question.trim() !== "") {
    if (steps.length === 0) return { ok: true, value: { type: "question", question } };
    return { ok: false, problems: ["question and steps are both filled in; leave one of them empty"] };
  }

  const plan = check(Plan, { spec, steps: steps.map(toStep) });
  const context = {
    goal: task,
    keptIds: task.revising?.taken_ids ?? [],
    idsWithChanges: idsWithChangesIn(task),
    policy: task.terms,
  };
  const problems = [
    ...(plan.ok ? findPlanProblems(plan.value, context) : plan.problems),
    ...(task.revising?.outputs_to_replace ?? [])
      .filter((id) => !steps.some(({ depends_on }) => depends_on.includes(id)))
      .map(
        (id) =>
          `the output of ${quote(id)} failed a final check, and stays the run's output; name it in the depends_on of the step that mends it`,
      ),
    ...steps.flatMap((step, index) =>
      [...findToolProblems(step, catalogues), ...(plan.ok ? findWritesProblems(step, catalogues) : [])].map(
        (text) => `steps[${index}] ${text}`,
      ),
    ),
  ];
  return plan.ok && problems.length === 0
    ? { ok: true, value: { type: "plan", plan: plan.value } }
    : { ok: false, problems };
}

function toStep({
  must_act: _mustAct,
  specialist,
  for_each,
  pinned,
  then_plan,
  keeps_changes_of,
  criteria,
  ...step
}: z.infer<typeof DraftStep>) {
  return {
    ...step,
    ...(specialist !== DEFAULT_SPECIALIST && { specialist }),
    ...(for_each !== "" && { for_each }),
    ...(pinned.length > 0 && { pinned }),
    ...(then_plan && { then_plan }),
    ...(keeps_changes_of !== "" && { keeps_changes_of }),
    criteria: criteria.map(toCriterion),
  };
}

function toCriterion({ name, type, expected, source }: z.infer<typeof DraftCriterion>) {
  switch (type) {
    case "output_exists":
      return { name, type };
    case "contains_text":
    case "matches_regex":
      return { name, type, expected, source };
    case "json_schema":
      return { name, type, expected: tryParseJson(expected) ?? expected };
    default:
      return { name, type, expected };
  }
}

function findToolProblems(
  { specialist, must_act, criteria }: z.infer<typeof DraftStep>,
  catalogues: CataloguesBySpecialist,
): string[] {
  const tools = catalogues.get(specialist)?.tools ?? [];
  const where = catalogues.size > 1 ? `among the tools of ${specialist}` : "in the catalogue";
  const requiredTools = criteria.filter(({ type }) => type === "tool_called").map(({ expected }) => expected);
  const hasTool = (tool: string) => tools.some(({ name }) => name === tool);
  const hasCriterion = (kind: string) => criteria.some(({ type }) => type === kind);
  if (hasCriterion("command") && !hasTool(SHELL_TOOL))
    return [`has a command criterion, which needs ${SHELL_TOOL} ${where}`];
  if (hasCriterion("file_exists") && !tools.some(({ name }) => isWorkspaceTool(name)))
    return ["has a file_exists criterion, but there is no workspace"];
  if (must_act && requiredTools.length === 0 && !hasCriterion("command") && !hasCriterion("file_exists"))
    return ["must act, so it needs a tool_called criterion"];
  return requiredTools
    .filter((name) => !hasTool(name))
    .map((name) => `requires ${quote(name)}, which is not ${where}; use a tool's exact name`);
}

/** A mistake in `writes` would take away a tool that the step needs, and would show only when the step fails. */
function findWritesProblems(
  { specialist, writes, criteria }: z.infer<typeof DraftStep>,
  catalogues: CataloguesBySpecialist,
): string[] {
  const tools = catalogues.get(specialist)?.tools ?? [];
  const unknown = writes.filter(
    (pattern) => !/^(!|\*$)/.test(pattern) && !tools.some(({ name }) => matchesTool(pattern, name)),
  );
  const isRequired = ({ name }: Tool) =>
    criteria.some(({ type, expected }) => type === "tool_called" && expected === name);
  const missing = tools.filter((tool) => isRequired(tool) && !isAllowedByWrites(tool, writes));
  return [
    ...unknown.map((pattern) => `has ${quote(pattern)} in writes, which matches none of its tools`),
    ...missing.map(({ name }) => `requires ${quote(name)}, which changes things; add it to writes`),
  ];
}
