import { type JsonObject, pointersIn, pointerTokensOf } from "@tercet/base";
import type { ExecuteTask, GivenAnswer, IssuedTask, PlanTask, Task } from "@tercet/contracts";
import {
  describeCall,
  distinctWrites,
  isAcceptedOrSkipped,
  itemsOf,
  ledgerFor,
  priceOf,
  type Run,
  runDeadlineOf,
  type StepState,
  specOf,
  stepOf,
  stepPolicyOf,
  toolPolicyOf,
  withoutItems,
  writesOfRun,
} from "@tercet/run";
import { budgetLeft } from "../rules/budget.ts";
import { outputOf, resolvePointer } from "./pointer-values.ts";
import { dependantsOf, modelAndInstructionsFor, rubricFor, stepToJudge } from "./step-settings.ts";
import { workspaceFor, workspaceToPlan } from "./workspace.ts";

/** A task's whole message. This file decides what each role gets to know. */
export function taskFor(
  run: Run,
  { kind, task_id, attempt_id, step_id, ruling, allowance }: IssuedTask,
): Task {
  const { model, instructions } = modelAndInstructionsFor(run, { kind, step_id });
  const commonFields = {
    task_id,
    attempt_id,
    run_id: run.run_id,
    date: run.date ?? run.started_at.slice(0, 10),
    model,
    instructions,
    price: priceOf(model.model, run.prices),
    context: run.blueprint.context,
    bounds: {
      allowance,
      time_left_ms: budgetLeft(run).working_time_ms,
      max_attempt_time: run.blueprint.limits.max_attempt_time,
      deadline: runDeadlineOf(run),
    },
  };
  const aboutGoal = { goal: run.goal.goal, clarifications: run.clarifications };
  const { input } = run.goal;

  switch (kind) {
    case "plan":
      return {
        kind,
        ...commonFields,
        ...aboutGoal,
        input,
        recalled: run.recalled,
        terms: stepPolicyOf(run.blueprint),
        specialists: Object.fromEntries(
          Object.entries(run.blueprint.specialists).map(([name, { description }]) => [name, description]),
        ),
        workspace: workspaceToPlan(run),
        revising: run.plans.length > 0 ? revisionOf(run) : undefined,
        denied_plan: run.denied_plan,
      };
    case "execute": {
      const state = stepOf(run, step_id);
      const previous_output = state.attempts.at(-2)?.result?.output;
      return {
        kind,
        ...commonFields,
        ...aboutStep(run, state),
        previous_output,
        tools: toolPolicyOf(run.blueprint, state.step.specialist),
        recalled: run.recalled && { flaky_tools: run.recalled.flaky_tools, lessons: run.recalled.lessons },
        max_turns: run.blueprint.limits.max_turns,
        guardrails: run.blueprint.guardrails,
        summary_price: priceOf(run.blueprint.context.summary_model ?? model.model, run.prices),
        ...ledgerFor(run, state),
        ruling,
      };
    }
    case "critique": {
      const state = stepOf(run, step_id);
      const result = state.attempts.at(-1)?.result;
      if (!result) throw new Error(`Task ${task_id} has no result to judge`);
      const step = stepToJudge(state);
      return {
        kind,
        ...commonFields,
        ...aboutGoal,
        ...aboutStep(run, state),
        step,
        caller_criteria: step.criteria.slice(state.step.criteria.length).map(({ name }) => name),
        result,
        checks_only: run.blueprint.judging === "checks",
        caller_claims: state.attempts.at(-1)?.caller?.evidence ?? [],
        earlier_attempt_ids: state.attempts.slice(0, -1).map(({ id }) => id),
        dependants: dependantsOf(run, state).map(({ step }) => step.description),
      };
    }
    case "review": {
      const steps = withoutItems(run.steps).map((state) => ({
        ...asKeptStep(state),
        evidence: [state, ...itemsOf(run, state)].flatMap(
          ({ attempts }) => attempts.at(-1)?.result?.evidence ?? [],
        ),
      }));
      const revised_because = run.plans.flatMap(({ because }) => because.map(({ reason }) => reason));
      return {
        kind,
        ...commonFields,
        ...aboutGoal,
        input,
        spec: specOf(run),
        revised_because,
        dropped_steps: run.replaced_steps
          .filter(
            (state) => (!state.batch || state.attempts.length > 0) && !hasStepWithSameDescription(run, state),
          )
          .map((state) => ({
            description: state.step.description,
            item: state.batch?.item,
            last_rejection: rejectionsOf(state).at(-1),
          })),
        interventions: run.answers.flatMap(interventionIn),
        steps,
        writes: distinctWrites(writesOfRun(run)),
      };
    }
  }
}

function hasStepWithSameDescription(run: Run, { step, batch }: StepState): boolean {
  const isSame = (other: StepState) => other.step.description === step.description && !other.batch && !batch;
  return run.steps.some(isSame);
}

function interventionIn({ call, choice, text, arguments: edited }: GivenAnswer): string[] {
  if (!call || (choice !== "deny" && !edited)) return [];
  const action = edited
    ? `changed ${describeCall(call)} to ${JSON.stringify(edited)}`
    : `denied ${describeCall(call)}`;
  return [`The person ${action}.${text ? ` They said: ${text}` : ""}`];
}

function aboutStep(run: Run, state: StepState) {
  const { step, attempts, guidance } = state;
  return {
    step,
    attempt_number: attempts.length,
    constraints: specOf(run)?.constraints ?? [],
    values: valuesFor(run, state),
    workspace: workspaceFor(run, state),
    rubric: rubricFor(run, state),
    item: state.batch?.item,
    dependencies: dependenciesOf(run, state),
    feedback: [
      ...rejectionsOf(state).map((text) => ({ from: "critic" as const, text })),
      ...attempts.flatMap(({ overtaken: text }) => (text ? [{ from: "system" as const, text }] : [])),
      ...guidance.map((text) => ({ from: "person" as const, text })),
    ],
    writes: distinctWrites(
      writesOfRun(run).filter(({ by, attempt }) =>
        by === state ? attempt !== attempts.at(-1) : run.replaced_steps.includes(by),
      ),
    ),
  };
}

/** A call step reads its dependencies only through its pointers, and an item is not shown the list it is from. */
function dependenciesOf(run: Run, { step, batch }: StepState): ExecuteTask["dependencies"] {
  if (step.call) return [];
  const [root, source] = pointerTokensOf((batch && stepOf(run, batch.step_id).step.for_each) ?? "");
  return step.depends_on
    .filter((id) => root !== "steps" || id !== source)
    .map((id) => {
      const dependency = stepOf(run, id);
      const skipped = itemsOf(run, dependency).flatMap(({ batch, progress }) =>
        batch && progress.status === "skipped" ? [batch.item] : [],
      );
      return {
        step_id: id,
        output: outputOf(dependency),
        skipped_items: skipped.length > 0 ? skipped : undefined,
      };
    });
}

function valuesFor(run: Run, state: StepState): JsonObject {
  const { inputs = [], call } = state.step;
  return Object.fromEntries(
    [...inputs, ...pointersIn(call?.arguments ?? null)].flatMap((pointer) => {
      const value = resolvePointer(run, state, pointer);
      return value === undefined ? [] : [[pointer, value]];
    }),
  );
}

function revisionOf(run: Run): PlanTask["revising"] {
  const finished = run.steps.filter(isAcceptedOrSkipped);
  const tried = (state: StepState) => ({
    last_result: state.attempts.findLast(({ result }) => result)?.result,
    rejections: rejectionsOf(state),
  });
  const itemsLeft = (state: StepState) =>
    itemsOf(run, state).flatMap((item) =>
      item.batch && !isAcceptedOrSkipped(item)
        ? [{ id: item.step.id, item: item.batch.item, ...tried(item) }]
        : [],
    );
  return {
    reasons: run.escalations.map(({ step_id, reason }) => (step_id ? `Step ${step_id}: ${reason}` : reason)),
    spec: specOf(run),
    kept: withoutItems(finished).map(asKeptStep),
    taken_ids: finished.map(({ step }) => step.id),
    unfinished: withoutItems(run.steps)
      .filter((state) => !isAcceptedOrSkipped(state))
      .map((state) => ({ step: state.step, ...tried(state), items: state.item_ids && itemsLeft(state) })),
    writes: distinctWrites(writesOfRun(run)),
  };
}

/** For a step that is accepted or skipped. */
function asKeptStep({ step: { id, description }, batch, progress }: StepState) {
  const what = batch ? { id, item_of: batch.step_id, item: batch.item } : { id, description };
  return progress.status === "accepted" ? { ...what, ...progress } : { ...what, status: "skipped" as const };
}

function rejectionsOf({ attempts }: StepState): string[] {
  return attempts.flatMap(({ verdict }) => (verdict && verdict.verdict !== "accept" ? [verdict.reason] : []));
}
