import { type Checked, check, type Json, quote, tryParseJson } from "@tercet/base";
import { DEFAULT_SPECIALIST, Plan, type PlanTask, type TaskOutcome } from "@tercet/contracts";
import { findPlanProblems } from "@tercet/run";
import type * as z from "zod";
import type { CataloguesBySpecialist } from "./catalogues.ts";
import { Draft, type DraftCriterion, type DraftStep, idsWithChangesIn } from "./draft-schema.ts";
import { findLastStepToolProblems, findToolListProblems, findToolProblems } from "./draft-tools.ts";
import { findUnchangedSteps, inOrderOfWork } from "./unchanged-steps.ts";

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
