import { type Checked, canonicalJson, quote } from "@tercet/base";
import type { Plan, PlanTask, Step } from "@tercet/contracts";

// In a revision, the model may name the steps that go on as they are. They are copied into its plan, where the
// orchestrator knows them by their being the same.

export function stepsThatCanGoOn({ revising }: PlanTask): Step[] {
  return (revising?.unfinished ?? []).flatMap(({ step: { keeps_changes_of: _source, ...step }, standing }) =>
    standing ? [step] : [],
  );
}

export function findUnchangedSteps(
  ids: string[],
  newSteps: { id: string; keeps_changes_of: string }[],
  task: PlanTask,
): Checked<Step[]> {
  const candidates = stepsThatCanGoOn(task);
  const problems = ids.flatMap((id) => {
    const subject = `unchanged_steps names ${quote(id)}`;
    if (!candidates.some((step) => step.id === id))
      return [`${subject}, which is not an unfinished step that has a standing`];
    if (newSteps.some((step) => step.id === id))
      return [`${subject}, which is in steps too; leave it out of one`];
    return newSteps.some(({ keeps_changes_of }) => keeps_changes_of === id)
      ? [`${subject}, so no other step can keep its changes`]
      : [];
  });
  return problems.length > 0
    ? { ok: false, problems }
    : { ok: true, value: candidates.filter(({ id }) => ids.includes(id)) };
}

/**
 * Puts the unchanged steps before the new ones, apart from those that wait for a new one. The order matters because the
 * last step gives the run's result. So the unchanged step that was to give it stays last, unless another step builds on it.
 */
export function inOrderOfWork(plan: Plan, unchangedIds: string[], task: PlanTask): Plan {
  const later = new Set(plan.steps.filter(({ id }) => !unchangedIds.includes(id)).map(({ id }) => id));
  for (const id of later)
    for (const step of plan.steps) if (step.depends_on?.includes(id)) later.add(step.id);
  const answering = plan.steps.findLast(
    (step) => unchangedIds.includes(step.id) && isHeldToResult(step, task),
  );
  const staysLast = answering && !plan.steps.some(({ depends_on }) => depends_on?.includes(answering.id));
  const placeOf = (step: Step) => (staysLast && step === answering ? 2 : Number(later.has(step.id)));
  return { ...plan, steps: plan.steps.toSorted((a, b) => placeOf(a) - placeOf(b)) };
}

function isHeldToResult({ criteria }: Step, { output_schemas = [] }: PlanTask): boolean {
  const schemas = output_schemas.map((schema) => canonicalJson(schema));
  return criteria.some(
    (criterion) => criterion.type === "json_schema" && schemas.includes(canonicalJson(criterion.expected)),
  );
}
