import type { Criterion, ModelChoice, Rubric, Step, TaskRef } from "@tercet/contracts";
import {
  criteriaOfLastAttempt,
  executorSettingsOf,
  mergeCriteria,
  modelChoiceOf,
  modelForLastAttempt,
  ROLE_OF_TASK,
  type Run,
  type StepState,
  stepOf,
  withoutItems,
} from "@tercet/run";

/** The model and the instructions that the run's blueprint gives to a task. */
export function modelAndInstructionsFor(
  run: Run,
  { kind, step_id }: Pick<TaskRef, "kind" | "step_id">,
): { model: ModelChoice; instructions?: string } {
  const settings =
    kind === "execute" ? executorFor(run, stepOf(run, step_id)) : run.blueprint[ROLE_OF_TASK[kind]];
  return { model: modelChoiceOf(settings), instructions: settings.instructions };
}

function executorFor({ blueprint }: Run, { step, attempts, attempt_limit }: StepState) {
  const executor = executorSettingsOf(blueprint, step.specialist);
  return attempts.length >= attempt_limit ? { ...executor, ...modelForLastAttempt(executor) } : executor;
}

export function dependantsOf(run: Run, { step, batch }: StepState): StepState[] {
  const plannedId = batch?.step_id ?? step.id;
  return withoutItems(run.steps).filter((other) => other.step.depends_on.includes(plannedId));
}

/** A `call` step has no output of a model to score. */
export function rubricFor(run: Run, state: StepState): Rubric | undefined {
  const { rubric } = run.blueprint.critic;
  if (!rubric || state.step.call) return undefined;
  const { then_plan } = stepOf(run, state.batch?.step_id ?? state.step.id).step;
  const isFinal = dependantsOf(run, state).length === 0 && !then_plan;
  return rubric.applies_to === "all_steps" || isFinal ? rubric : undefined;
}

/** The step, with the criteria that parallel work or the caller of a stepped run added for the last attempt. */
export function stepToJudge(state: StepState): Step {
  return { ...state.step, criteria: criteriaOfLastAttempt(state) };
}

export function withCriteria(step: Step, more: Criterion[]): Step {
  return more.length === 0 ? step : { ...step, criteria: mergeCriteria(step.criteria, more) };
}
