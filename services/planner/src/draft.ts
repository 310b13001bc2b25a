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
import {
  finalStepsOf,
  findPlanProblems,
  isAllowedByWrites,
  isWorkspaceTool,
  matchesTool,
  specialistOf,
} from "@tercet/run";
import * as z from "zod";
import { type CataloguesBySpecialist, isLarge } from "./catalogues.ts";
import { findUnchangedSteps, inOrderOfWork, stepsThatCanGoOn } from "./unchanged-steps.ts";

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
  wait: z.string().default(""),
  wait_for_signal: z.string().default(""),
  for_each: z.string(),
  inputs: z.array(z.string()),
  pinned: z.array(z.string()),
  keeps_changes_of: z.string().default(""),
  writes: z.array(z.string()).default(["*"]),
  tools: z.array(z.string()).optional(),
  then_plan: z.boolean().default(false),
  done_when: z.string(),
  must_act: z.boolean(),
  criteria: z.array(DraftCriterion),
  estimated_time_ms: z.number(),
});

const Draft = z.object({
  question: z.string(),
  carry_on: z.string().default(""),
  unchanged_steps: z.array(z.string()).default([]),
  spec: z.object({ scope: z.string(), constraints: z.array(z.string()), acceptance: z.array(z.string()) }),
  steps: z.array(DraftStep),
});

const PlainStep = DraftStep.omit({ specialist: true, keeps_changes_of: true, tools: true }).extend({
  // The model is shown no default, so that it chooses.
  writes: DraftStep.shape.writes.unwrap(),
});
const PlainDraft = Draft.omit({ carry_on: true, unchanged_steps: true });
const PLAIN_SCHEMA = answerSchema(PlainDraft.extend({ steps: z.array(PlainStep) }));

/**
 * The schema has `tools`, `specialist`, `keeps_changes_of`, `carry_on` and `unchanged_steps` only if there is something to
 * choose. It lists no ids of steps, because runs share it.
 */
export function answerSchemaFor(task: PlanTask, catalogues: CataloguesBySpecialist): JsonObject {
  const specialists = Object.keys(task.terms.executors);
  const stepFields = {
    ...(isLarge(catalogues) && { tools: z.array(z.string()) }),
    ...(specialists.length > 1 && { specialist: z.enum(specialists) }),
    ...(idsWithChangesIn(task).length > 0 && { keeps_changes_of: z.string() }),
  };
  const draftFields = {
    ...(task.revising?.may_carry_on && { carry_on: z.string() }),
    ...(stepsThatCanGoOn(task).length > 0 && { unchanged_steps: z.array(z.string()) }),
  };
  if (Object.keys({ ...stepFields, ...draftFields }).length === 0) return PLAIN_SCHEMA;
  const { question, spec } = Draft.shape;
  // A step must still end with a short field.
  const { estimated_time_ms } = DraftStep.shape;
  return answerSchema(
    z.object({
      question,
      ...draftFields,
      spec,
      steps: z.array(
        PlainStep.omit({ estimated_time_ms: true }).extend({ ...stepFields, estimated_time_ms }),
      ),
    }),
  );
}

function idsWithChangesIn({ revising }: PlanTask): string[] {
  return (revising?.unfinished ?? []).flatMap(({ step, unaccepted_changes }) =>
    unaccepted_changes ? [step.id] : [],
  );
}

/**
 * Turns the model's answer into a plan, a question or a decision to carry on. If the answer is invalid, returns all of its problems
 * at once.
 */
export function parseDraft(
  answer: Json,
  task: PlanTask,
  catalogues: CataloguesBySpecialist,
): Checked<TaskOutcome> {
  const draft = check(Draft, answer);
  if (!draft.ok) return draft;
  const { question, carry_on, unchanged_steps, spec, steps } = draft.value;
  const refuse = (problem: string) => ({ ok: false as const, problems: [problem] });
  if (question.trim() !== "") {
    if (steps.length === 0) return { ok: true, value: { type: "question", question } };
    return refuse("question and steps are both filled in; leave one of them empty");
  }
  if (carry_on.trim() !== "") {
    if (!task.revising?.may_carry_on)
      return refuse("carry_on cannot be used now, because the run needs a new plan");
    if (steps.length === 0) return { ok: true, value: { type: "carry_on", reason: carry_on } };
    return refuse("carry_on and steps are both filled in; leave one of them empty");
  }

  const unchanged = findUnchangedSteps(unchanged_steps, steps, task);
  if (!unchanged.ok) return unchanged;
  // The model's own steps come first for now, so that a problem names the place where the model wrote the step.
  const plan = check(Plan, { spec, steps: [...steps.map(toStep), ...unchanged.value] });
  const context = {
    goal: task,
    keptIds: task.revising?.taken_ids ?? [],
    idsWithChanges: idsWithChangesIn(task),
    policy: task.terms,
  };
  const problems = [
    ...(plan.ok ? findPlanProblems(plan.value, context) : plan.problems),
    ...(task.revising?.outputs_to_replace ?? [])
      .filter((id) => ![...steps, ...unchanged.value].some(({ depends_on }) => depends_on?.includes(id)))
      .map(
        (id) =>
          `the output of ${quote(id)} failed a final check, and stays the run's output; name it in the depends_on of the step that mends it`,
      ),
    ...(plan.ok ? findLastStepToolProblems(plan.value, task, catalogues) : []),
    ...steps.flatMap((step, index) =>
      (isWait(step)
        ? []
        : [...findToolProblems(step, catalogues), ...(plan.ok ? findToolListProblems(step, catalogues) : [])]
      ).map((text) => `steps[${index}] ${text}`),
    ),
  ];
  return plan.ok && problems.length === 0
    ? { ok: true, value: { type: "plan", plan: inOrderOfWork(plan.value, unchanged_steps, task) } }
    : { ok: false, problems };
}

const isWait = ({ wait, wait_for_signal }: z.infer<typeof DraftStep>) =>
  wait !== "" || wait_for_signal !== "";

function toStep(step: z.infer<typeof DraftStep>) {
  return isWait(step) ? toWaitStep(step) : toWorkStep(step);
}

/** The schema makes the model fill in the fields of work too, and those are dropped, unless that would lose work. */
function toWaitStep({
  id,
  description,
  depends_on,
  then_plan,
  for_each,
  writes,
  must_act,
  wait: time,
  wait_for_signal: signal,
}: z.infer<typeof DraftStep>) {
  const wait = signal ? { signal, timeout: time } : /^\d{4}-/.test(time) ? { until: time } : { for: time };
  return {
    id,
    description,
    depends_on,
    wait,
    ...(then_plan && { then_plan }),
    ...(for_each !== "" && { for_each }),
    ...(must_act && { writes }),
  };
}

function toWorkStep({
  wait: _wait,
  wait_for_signal: _signal,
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

/** Otherwise all the work would be done before the last step turned out to be impossible. */
function findLastStepToolProblems(
  plan: Plan,
  { terms }: PlanTask,
  catalogues: CataloguesBySpecialist,
): string[] {
  if (!terms.last_step) return [];
  const { specialist, required_tools } = terms.last_step;
  const last = finalStepsOf(plan).find((step) => specialistOf(step) === specialist);
  return required_tools.flatMap((name) => {
    const tool = catalogues.get(specialist)?.tools.find((candidate) => candidate.name === name);
    if (!tool)
      return [
        `the last step must call ${quote(name)}, which ${specialist} lacks; give no steps, and say so in question`,
      ];
    return !last || isAllowedByWrites(tool, last.writes)
      ? []
      : [`the last step must call ${quote(name)}; add it to the writes of ${quote(last.id)}`];
  });
}

/** A mistake in `writes` or `tools` would keep a tool from the step, and would show only once the step runs. */
function findToolListProblems(
  { specialist, writes, tools: offered = [], criteria }: z.infer<typeof DraftStep>,
  catalogues: CataloguesBySpecialist,
): string[] {
  const tools = catalogues.get(specialist)?.tools ?? [];
  const findUnknown = (field: string, patterns: string[]) =>
    patterns
      .filter((pattern) => !/^(!|\*$)/.test(pattern) && !tools.some(({ name }) => matchesTool(pattern, name)))
      .map((pattern) => `has ${quote(pattern)} in ${field}, which matches none of its tools`);
  const isRequired = ({ name }: Tool) =>
    offered.includes(name) ||
    criteria.some(({ type, expected }) => type === "tool_called" && expected === name);
  const missing = tools.filter((tool) => isRequired(tool) && !isAllowedByWrites(tool, writes));
  return [
    ...findUnknown("writes", writes),
    ...findUnknown("tools", offered),
    ...missing.map(({ name }) => `requires ${quote(name)}, which changes things; add it to writes`),
  ];
}
