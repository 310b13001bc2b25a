import type { Attempt, Criterion } from "@tercet/contracts";
import type { Run, StepState } from "./run.ts";

/** The steps whose changes landed while this attempt ran, up to the first `count` of all landings. */
export function stepsLandedDuring(run: Run, { built_on = 0 }: Attempt, count: number): StepState[] {
  const ids = new Set(run.landed_changes.slice(built_on, count).map(({ step_id }) => step_id));
  return run.steps.filter(({ step }) => ids.has(step.id));
}

/**
 * The commands that must still pass once a step's changes are put together with those that landed meanwhile: its own,
 * and those of the other steps. A command that a person let fail is left out.
 */
export function commandsForMergedFiles(run: Run, state: StepState, count: number): Criterion[] {
  const attempt = state.attempts.at(-1);
  const others = attempt?.result?.files?.changed.length ? stepsLandedDuring(run, attempt, count) : [];
  const commands = others.length > 0 ? [state, ...others].flatMap(passedCommandsOf) : [];
  return [...new Set(commands)].map((command) => ({ name: command, type: "command", expected: command }));
}

function passedCommandsOf({ step, attempts }: StepState): string[] {
  const { verdict, caller } = attempts.at(-1) ?? {};
  const passedNames = new Set(
    verdict?.criteria_results.flatMap(({ name, passed }) => (passed ? [name] : [])),
  );
  return [...step.criteria, ...(caller?.criteria ?? [])].flatMap((criterion) =>
    criterion.type === "command" && passedNames.has(criterion.name) ? [criterion.expected] : [],
  );
}
