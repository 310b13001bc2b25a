import {
  type Checked,
  check,
  DEFAULT_SPECIALIST,
  findPlanProblems,
  isWorkspaceTool,
  type Json,
  type JsonObject,
  type Outcome,
  Plan,
  type PlanTask,
  quote,
  SHELL,
  tryJson,
} from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import * as z from "zod";
import type { Staff } from "./staff.ts";

// Flatter than the plan's contract, because the API refuses bounds and free-form objects. Each list
// item ends with a short field, without which a list may stop after one item.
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

const schemaWith = (step: z.ZodObject) => answerSchema(Draft.extend({ steps: z.array(step) }));
const WITHOUT_SPECIALISTS = schemaWith(DraftStep.omit({ specialist: true }));

/** A step has a specialist only where there is a choice. */
export function answerSchemaFor({ terms }: PlanTask): JsonObject {
  const names = Object.keys(terms.executors);
  return names.length > 1 ? schemaWith(DraftStep.extend({ specialist: z.enum(names) })) : WITHOUT_SPECIALISTS;
}

/** The model's answer as an outcome, or every problem that can be found in it at once. */
export function readDraft(answer: Json, task: PlanTask, staff: Staff): Checked<Outcome> {
  const draft = check(Draft, answer);
  if (!draft.ok) return draft;
  const { question, spec, steps } = draft.value;
  if (question.trim() !== "") {
    if (steps.length === 0) return { ok: true, value: { type: "question", question } };
    return { ok: false, problems: ["question and steps are both filled in; leave one of them empty"] };
  }

  const plan = check(Plan, { spec, steps: steps.map(toStep) });
  const context = { goal: task, keptIds: task.revising?.taken_ids ?? [], terms: task.terms };
  const problems = [
    ...(plan.ok ? findPlanProblems(plan.value, context) : plan.problems),
    ...steps.flatMap((step, index) => toolProblems(step, staff).map((text) => `steps[${index}] ${text}`)),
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
  criteria,
  ...step
}: z.infer<typeof DraftStep>) {
  return {
    ...step,
    ...(specialist !== DEFAULT_SPECIALIST && { specialist }),
    ...(for_each !== "" && { for_each }),
    ...(pinned.length > 0 && { pinned }),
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
      return { name, type, expected: tryJson(expected) ?? expected };
    default:
      return { name, type, expected };
  }
}

function toolProblems({ specialist, must_act, criteria }: z.infer<typeof DraftStep>, staff: Staff): string[] {
  const tools = staff.get(specialist)?.tools ?? [];
  const where = staff.size > 1 ? `among the tools of ${specialist}` : "in the catalogue";
  const required = criteria.filter(({ type }) => type === "tool_called").map(({ expected }) => expected);
  const has = (tool: string) => tools.some(({ name }) => name === tool);
  const uses = (kind: string) => criteria.some(({ type }) => type === kind);
  if (uses("command") && !has(SHELL)) return [`has a command criterion, which needs ${SHELL} ${where}`];
  if (uses("file_exists") && !tools.some(({ name }) => isWorkspaceTool(name)))
    return ["has a file_exists criterion, but there is no workspace"];
  if (must_act && required.length === 0 && !uses("command") && !uses("file_exists"))
    return ["must act, so it needs a tool_called criterion"];
  return required
    .filter((name) => !has(name))
    .map((name) => `requires ${quote(name)}, which is not ${where}; use a tool's exact name`);
}
