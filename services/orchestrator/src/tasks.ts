import {
  type ExecuteTask,
  isSettled,
  type Json,
  type JsonObject,
  type PlanTask,
  pointersIn,
  ROLE_OF,
  type Run,
  type StepState,
  specOf,
  stepOf,
  type Task,
  type TaskRef,
  tokensOf,
  valueAt,
  type Write,
} from "@tercet/contracts";

/** A task's whole message. This file decides what each role gets to know. */
export function taskFor(run: Run, { kind, task_id, attempt_id, step_id, ruling }: TaskRef): Task {
  const model = run.blueprint[ROLE_OF[kind]];
  const addressed = { task_id, attempt_id, run_id: run.run_id, date: run.started_at.slice(0, 10), model };
  const aboutGoal = { goal: run.goal.goal, clarifications: run.clarifications };
  const { input } = run.goal;

  switch (kind) {
    case "plan":
      return {
        kind,
        ...addressed,
        ...aboutGoal,
        input,
        revising: run.plans.length > 0 ? revisionOf(run) : undefined,
      };
    case "execute": {
      const state = stepOf(run, step_id);
      const previous_output = state.attempts.at(-2)?.result?.output;
      return {
        kind,
        ...addressed,
        ...aboutStep(run, state),
        previous_output,
        max_turns: run.blueprint.limits.max_turns,
        earlier_writes: earlierWrites(run, state),
        ruling,
      };
    }
    case "critique": {
      const state = stepOf(run, step_id);
      const result = state.attempts.at(-1)?.result;
      if (!result) throw new Error(`Task ${task_id} has no result to judge`);
      const dependants = run.steps.filter(({ step }) => step.depends_on.includes(state.step.id));
      return {
        kind,
        ...addressed,
        ...aboutGoal,
        ...aboutStep(run, state),
        result,
        earlier_attempt_ids: state.attempts.slice(0, -1).map(({ id }) => id),
        dependants: dependants.map(({ step }) => step.description),
      };
    }
    case "review": {
      const steps = run.steps.map((state) => ({
        ...kept(state),
        evidence: state.attempts.at(-1)?.result?.evidence ?? [],
      }));
      const revised_because = run.plans.flatMap(({ because }) => because.map(({ reason }) => reason));
      return {
        kind,
        ...addressed,
        ...aboutGoal,
        input,
        spec: specOf(run),
        revised_because,
        dropped_steps: run.replaced.map((state) => ({
          description: state.step.description,
          last_rejection: rejectionsOf(state).at(-1),
        })),
        steps,
        writes: allWrites(run),
      };
    }
  }
}

function aboutStep(run: Run, state: StepState) {
  const { step, attempts, guidance } = state;
  return {
    step,
    attempt_number: attempts.length,
    constraints: specOf(run)?.constraints ?? [],
    values: valuesFor(run, state),
    // A call step reads its dependencies only through its pointers.
    dependencies: step.call
      ? []
      : step.depends_on.map((id) => ({ step_id: id, output: outputOf(stepOf(run, id)) })),
    feedback: [
      ...rejectionsOf(state).map((text) => ({ from: "critic" as const, text })),
      ...guidance.map((text) => ({ from: "person" as const, text })),
    ],
    writes: [...run.replaced.flatMap(writesOf), ...attempts.slice(0, -1).flatMap(({ writes }) => writes)],
  };
}

/** What a write of this attempt might repeat. Other steps of the same plan write on purpose. */
function earlierWrites(run: Run, { revision, attempts }: StepState): ExecuteTask["earlier_writes"] {
  const own = { attempts: attempts.slice(0, -1), progress: undefined };
  const ofEarlierPlans = [...run.replaced, ...run.steps].filter((state) => state.revision < revision);
  return [...ofEarlierPlans, own].flatMap(({ attempts: made, progress }) =>
    made
      .flatMap(({ writes }) => writes)
      .map((write) => ({ ...write, in_accepted_step: progress?.status === "accepted" })),
  );
}

function valuesFor(run: Run, { step }: StepState): JsonObject {
  const pointers = [...(step.inputs ?? []), ...pointersIn(step.call?.arguments ?? null)];
  const resolve = (pointer: string) => {
    const [root, ...rest] = tokensOf(pointer);
    return root === "input"
      ? valueAt(run.goal.input, rest)
      : valueAt(outputOf(stepOf(run, rest[0])), rest.slice(1));
  };
  return Object.fromEntries(
    pointers.flatMap((pointer) => {
      const value = resolve(pointer);
      return value === undefined ? [] : [[pointer, value]];
    }),
  );
}

function revisionOf(run: Run): PlanTask["revising"] {
  return {
    reasons: run.escalations.map(({ step_id, reason }) => (step_id ? `Step ${step_id}: ${reason}` : reason)),
    spec: specOf(run),
    kept: run.steps.filter(isSettled).map(kept),
    unfinished: run.steps
      .filter((state) => !isSettled(state))
      .map((state) => ({
        step: state.step,
        last_result: state.attempts.findLast(({ result }) => result)?.result,
        rejections: rejectionsOf(state),
      })),
    writes: allWrites(run),
  };
}

function kept({ step: { id, description }, progress }: StepState) {
  if (progress.status !== "accepted") return { id, description, status: "skipped" as const };
  return { id, description, ...progress };
}

function outputOf({ progress }: StepState): Json | undefined {
  return progress.status === "accepted" ? progress.output : undefined;
}

function rejectionsOf({ attempts }: StepState): string[] {
  return attempts.flatMap(({ verdict }) => (verdict && verdict.verdict !== "accept" ? [verdict.reason] : []));
}

function writesOf({ attempts }: StepState): Write[] {
  return attempts.flatMap(({ writes }) => writes);
}

function allWrites(run: Run): Write[] {
  return [...run.replaced, ...run.steps].flatMap(writesOf);
}
