import type { Attempt, Criterion } from "@tercet/contracts";
import { mergeCriteria } from "../plans/criteria.ts";
import type { Run, StepState } from "./run.ts";

// A step that was begun before other work landed must keep that work's commands passing. A merge check sees to that for
// work that lands during an attempt, and added criteria for work that landed before a later attempt began.

const criterionOf = (command: string): Criterion => ({ name: command, type: "command", expected: command });

/** The step's own criteria, and those that were added for its last attempt. */
export function criteriaOfLastAttempt({ step, attempts }: StepState): Criterion[] {
  const { parallel_commands = [], caller } = attempts.at(-1) ?? {};
  const added = [...parallel_commands.map(criterionOf), ...(caller?.criteria ?? [])];
  return added.length === 0 ? step.criteria : mergeCriteria(step.criteria, added);
}

/** The steps whose changes landed while this attempt ran, up to the first `count` of all landings. */
export function stepsLandedDuring(run: Run, { built_on = 0 }: Attempt, count: number): StepState[] {
  const ids = new Set(run.landed_changes.slice(built_on, count).map(({ step_id }) => step_id));
  return run.steps.filter(({ step }) => ids.has(step.id));
}

/** The commands that must pass once a step's changes are merged with the first `count` that landed. */
export function commandsForMergedFiles(run: Run, state: StepState, count: number): Criterion[] {
  const { result, built_on = 0 } = state.attempts.at(-1) ?? {};
  if (!result?.files?.changed.length || count === built_on) return [];
  return [...new Set([...commandsPassedInVerdict(state), ...commandsKnownToPass(run, count)])].map(
    criterionOf,
  );
}

/** The commands of other steps that this step's next attempt must pass too. */
export function parallelCommandsFor(run: Run, { step, attempts: [first] }: StepState): string[] {
  const count = run.landed_changes.length;
  return first && count > (first.built_on ?? 0) && step.writes?.length !== 0
    ? commandsKnownToPass(run, count)
    : [];
}

/**
 * The commands that passed on exactly the files of the first `count` landings. An earlier step's command may have been
 * undone on purpose by a step that depends on it, and must not be held against a third step.
 */
function commandsKnownToPass(run: Run, count: number): string[] {
  const lastId = run.landed_changes[count - 1]?.step_id;
  const last = run.steps.find(({ step }) => step.id === lastId);
  const mergeCheck = last?.attempts.at(-1)?.merge_checks?.at(-1);
  if (mergeCheck) return mergeCheck.results?.map(({ name }) => name) ?? [];
  return last ? commandsPassedInVerdict(last) : [];
}

/** This leaves out a command that a person let fail. */
function commandsPassedInVerdict(state: StepState): string[] {
  const results = state.attempts.at(-1)?.verdict?.criteria_results ?? [];
  const passedNames = new Set(results.flatMap(({ name, passed }) => (passed ? [name] : [])));
  return criteriaOfLastAttempt(state).flatMap((criterion) =>
    criterion.type === "command" && passedNames.has(criterion.name) ? [criterion.expected] : [],
  );
}
