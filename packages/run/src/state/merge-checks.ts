import type { Attempt, Criterion } from "@tercet/contracts";
import { mergeCriteria } from "../plans/criteria.ts";
import { sourceOfChanges } from "./queries.ts";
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
  const outcomes = commandOutcomesOf(state);
  // A command that failed in the verdict is one that a person let fail.
  const needsRunning = (command: string) =>
    !outcomes.has(command) || (outcomes.get(command) === true && count > built_on);
  const own = [...state.step.criteria, ...(state.attempts.at(-1)?.caller?.criteria ?? [])]
    .flatMap((criterion) => (criterion.type === "command" ? [criterion.expected] : []))
    .filter((command) => outcomes.has(command) && needsRunning(command));
  const first = firstAttemptAtChangesOf(run, state);
  const ofParallelWork = first ? stepsLandedDuring(run, first, count).flatMap(commandsPassedInVerdict) : [];
  const others = [...new Set([...ofParallelWork, ...brokenCommandsFor(run, state).keys()])].filter(
    (command) => needsRunning(command) && !own.includes(command),
  );
  return { checks: [...new Set([...own, ...others])].map(criterionOf), may_be_obsolete: others };
}

/**
 * The commands of other steps that this step's next attempt must pass too. A later landing may have made one obsolete,
 * so after any landing they are left to the next merge check.
 */
export function parallelCommandsFor(run: Run, state: StepState): string[] {
  if (state.step.writes?.length === 0 && !state.step.keeps_changes_of) return [];
  return [...brokenCommandsFor(run, state)].flatMap(([command, landedCount]) =>
    landedCount === run.landed_changes.length ? [command] : [],
  );
}

/**
 * The accepted commands that failed in a merge check, each with how many changes had landed when it last did. Those of
 * replaced steps count too, because a revision or a retry may give the same change to any step.
 */
function brokenCommandsFor(run: Run, state: StepState): Map<string, number> {
  const failures = [...run.replaced_steps, state]
    .flatMap(({ attempts }) => attempts)
    .flatMap(({ merge_checks = [] }) => merge_checks)
    .toSorted((a, b) => a.landed_count - b.landed_count)
    .flatMap(({ landed_count, results = [] }) =>
      results.flatMap(({ name, passed, is_obsolete }) =>
        passed || is_obsolete ? [] : [[name, landed_count] as const],
      ),
    );
  if (failures.length === 0) return new Map();
  const accepted = run.steps
    .filter(({ progress }) => progress.status === "accepted")
    .flatMap(commandsPassedInVerdict);
  return new Map(failures.filter(([command]) => accepted.includes(command)));
}

/** This is an attempt of a replaced step, if the step keeps that step's changes. */
function firstAttemptAtChangesOf(run: Run, state: StepState): Attempt | undefined {
  const line = [state];
  for (const replaced of run.replaced_steps.toReversed())
    if (line[0] && sourceOfChanges(line[0]) === replaced.step.id) line.unshift(replaced);
  return line.flatMap(({ attempts }) => attempts)[0];
}

/** Whether each command passed, for those that the last attempt's verdict ran. */
function commandOutcomesOf(state: StepState): Map<string, boolean> {
  const results = state.attempts.at(-1)?.verdict?.criteria_results ?? [];
  return new Map(
    criteriaOfLastAttempt(state).flatMap((criterion) => {
      const result = results.find(({ name }) => name === criterion.name);
      return criterion.type === "command" && result ? [[criterion.expected, result.passed] as const] : [];
    }),
  );
}

function commandsPassedInVerdict(state: StepState): string[] {
  return [...commandOutcomesOf(state)].flatMap(([command, passed]) => (passed ? [command] : []));
}
