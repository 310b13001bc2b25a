import {
  type Catalogue,
  type Checked,
  check,
  findPlanProblems,
  isWorkspaceTool,
  type Json,
  type Outcome,
  Plan,
  type PlanTask,
  quote,
  SHELL,
  tryJson,
} from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import * as z from "zod";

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

export const ANSWER_SCHEMA = answerSchema(Draft);

/** The model's answer as an outcome, or every problem that can be found in it at once. */
export function readDraft(answer: Json, task: PlanTask, catalogue: Catalogue): Checked<Outcome> {
  const draft = check(Draft, answer);
  if (!draft.ok) return draft;
  const { question, spec, steps } = draft.value;
  if (question.trim() !== "") {
    if (steps.length === 0) return { ok: true, value: { type: "question", question } };
    return { ok: false, problems: ["question and steps are both filled in; leave one of them empty"] };
  }

  const plan = check(Plan, { spec, steps: steps.map(toStep) });
  const context = { input: task.input, keptIds: task.revising?.taken_ids ?? [] };
  const problems = [
    ...(plan.ok ? findPlanProblems(plan.value, context) : plan.problems),
    ...steps.flatMap((step, index) => toolProblems(step, catalogue).map((text) => `steps[${index}] ${text}`)),
  ];
  return plan.ok && problems.length === 0
    ? { ok: true, value: { type: "plan", plan: plan.value } }
    : { ok: false, problems };
}

function toStep({ must_act: _mustAct, for_each, pinned, criteria, ...step }: z.infer<typeof DraftStep>) {
  return {
    ...step,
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

function toolProblems({ must_act, criteria }: z.infer<typeof DraftStep>, { tools }: Catalogue): string[] {
  const required = criteria.filter(({ type }) => type === "tool_called").map(({ expected }) => expected);
  const has = (tool: string) => tools.some(({ name }) => name === tool);
  const uses = (kind: string) => criteria.some(({ type }) => type === kind);
  if (uses("command") && !has(SHELL))
    return [`has a command criterion, which needs ${SHELL} in the catalogue`];
  if (uses("file_exists") && !tools.some(({ name }) => isWorkspaceTool(name)))
    return ["has a file_exists criterion, but there is no workspace"];
  if (must_act && required.length === 0 && !uses("command") && !uses("file_exists"))
    return ["must act, so it needs a tool_called criterion"];
  return required
    .filter((name) => !has(name))
    .map((name) => `requires ${quote(name)}, which is not in the catalogue; use a tool's exact name`);
}
