import type { Attempt, Criterion, Step } from "@tercet/contracts";
import { mergeCriteria } from "../plans/criteria.ts";
import type { Run, StepState } from "./run.ts";

// A step that was begun before other work landed must keep that work's commands passing, and a merge check sees to that.
// A command that fails the check is added to the criteria of the next attempt, so that failing it again uses an attempt.

const criterionOf = (command: string): Criterion => ({ name: command, type: "command", expected: command });

/** The step's own criteria, and those that were added for its last attempt. */
export function criteriaOfLastAttempt({ step, attempts }: StepState): Criterion[] {
  const { parallel_commands = [], caller } = attempts.at(-1) ?? {};
  const added = [...parallel_commands.map(criterionOf), ...(caller?.criteria ?? [])];
  return added.length === 0 ? step.criteria : mergeCriteria(step.criteria, added);
}

/** Whether a step of a revision, or of a retried run, carries on with the work of a step that it replaced. */
export const carriesOn = ({ id, keeps_changes_of }: Step, replaced: Step) =>
  replaced.id === id || replaced.id === keeps_changes_of;

/** The steps whose changes landed since this attempt began, up to the first `count` of all landings. */
export function stepsLandedDuring(run: Run, { built_on = 0 }: Attempt, count: number): StepState[] {
  const ids = new Set(run.landed_changes.slice(built_on, count).map(({ step_id }) => step_id));
  return run.steps.filter(({ step }) => ids.has(step.id));
}

/** What must be run once a step's changes are merged with the first `count` that landed. */
export function commandsForMergedFiles(
  run: Run,
  state: StepState,
  count: number,
): { checks: Criterion[]; may_be_obsolete: string[] } {
  const { result, built_on = 0 } = state.attempts.at(-1) ?? {};
  if (!result?.files?.changed.length) return { checks: [], may_be_obsolete: [] };
  // The verdict has tried these on the step's own files, and a person may have let one of them fail.
  const judged = new Set(commandCriteriaOf(state).map(({ expected }) => expected));
  const own = count > built_on ? commandsPassedInVerdict(state) : [];
  const others = commandsOfParallelWork(run, state, count).filter((command) => !judged.has(command));
  return { checks: [...new Set([...own, ...others])].map(criterionOf), may_be_obsolete: others };
}

/**
 * The commands of other steps that this step's next attempt must pass too. A later landing may have made one obsolete,
 * so after any landing they are left to the next merge check.
 */
export function parallelCommandsFor(run: Run, state: StepState): string[] {
  const count = run.landed_changes.length;
  const broken = attemptsAtWorkOf(run, state)
    .flatMap(({ merge_checks = [] }) => merge_checks)
    .flatMap(({ landed_count, results = [] }) => (landed_count === count ? results : []))
    .flatMap(({ name, passed, is_obsolete }) => (passed || is_obsolete ? [] : [name]));
  return commandsOfParallelWork(run, state, count).filter((command) => broken.includes(command));
}

function commandsOfParallelWork(run: Run, state: StepState, count: number): string[] {
  const [first] = attemptsAtWorkOf(run, state);
  return first ? [...new Set(stepsLandedDuring(run, first, count).flatMap(commandsPassedInVerdict))] : [];
}

/** A step's attempts, after those of the steps whose work it carries on with. */
function attemptsAtWorkOf(run: Run, state: StepState): Attempt[] {
  const line = [state];
  for (const replaced of run.replaced_steps.toReversed())
    if (line.some(({ step }) => carriesOn(step, replaced.step))) line.unshift(replaced);
  return line.flatMap(({ attempts }) => attempts);
}

const commandCriteriaOf = (state: StepState) =>
  criteriaOfLastAttempt(state).filter((criterion) => criterion.type === "command");

/** This leaves out a command that a person let fail. */
function commandsPassedInVerdict(state: StepState): string[] {
  const results = state.attempts.at(-1)?.verdict?.criteria_results ?? [];
  const passedNames = new Set(results.flatMap(({ name, passed }) => (passed ? [name] : [])));
  return commandCriteriaOf(state).flatMap(({ name, expected }) => (passedNames.has(name) ? [expected] : []));
}
