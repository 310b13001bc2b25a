import { type JsonObject, pointersIn, pointerTokensOf } from "@tercet/base";
import type { ExecuteTask } from "@tercet/contracts";
import {
  describeStoppedWritesOf,
  distinctWrites,
  itemsOf,
  type Run,
  type StepState,
  specOf,
  stepOf,
  writesOfRun,
} from "@tercet/run";
import { outputOf, resolvePointer } from "./pointer-values.ts";
import { rubricFor } from "./step-settings.ts";
import { workspaceFor } from "./workspace.ts";

// What the executor and the critic are both told about a step.

export function aboutStep(run: Run, state: StepState) {
  const { step, attempts, guidance } = state;
  const replaced = new Set(run.replaced_steps);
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
      ...attempts
        .slice(0, -1)
        .flatMap(describeStoppedWritesOf)
        .map((text) => ({ from: "critic" as const, text })),
      ...rejectionsOf(state).map((text) => ({ from: "critic" as const, text })),
      ...attempts.flatMap(({ overtaken: text }) => (text ? [{ from: "system" as const, text }] : [])),
      ...guidance.map((text) => ({ from: "person" as const, text })),
    ],
    writes: distinctWrites(
      writesOfRun(run).filter(({ by, attempt }) =>
        by === state ? attempt !== attempts.at(-1) : replaced.has(by),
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
        waited_for: dependency.step.wait,
        signalled_by: dependency.signalled_by,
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

export function rejectionsOf({ attempts }: StepState): string[] {
  return attempts.flatMap(({ verdict }) => (verdict && verdict.verdict !== "accept" ? [verdict.reason] : []));
}
