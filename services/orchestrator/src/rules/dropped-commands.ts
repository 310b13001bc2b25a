import { excerpt, type Json } from "@tercet/base";
import type { CriterionResult, Plan, Step } from "@tercet/contracts";
import { checksOf, isAcceptedOrSkipped, type Run, type StepState } from "@tercet/run";

// The easiest way to make a failing test command pass is to revise it away. A run's own checks cannot be revised, so
// a run with a command among those needs no such guard.

const OUTPUT_EXCERPT = 500;

/** The question for a person, if the plan drops or changes a `command` criterion that is failing. */
export function describeDroppedCommands(run: Run, plan: Plan): string | undefined {
  if (checksOf(run).some(({ type }) => type === "command")) return undefined;
  const planned = new Set(plan.steps.flatMap(commandsOf));
  const dropped = [...failingCommandsOf(run)].filter(([command]) => !planned.has(command));
  if (dropped.length === 0) return undefined;
  return [
    "This revised plan drops or changes a check that is failing, so the run could succeed without passing it. May it be carried out?",
    ...dropped.map(
      ([command, actual]) =>
        `- Failing: ${JSON.stringify(command)}, with ${JSON.stringify(excerpt(actual, OUTPUT_EXCERPT))}`,
    ),
    ...[...planned].map((command) => `- The revised plan runs: ${JSON.stringify(command)}`),
    ...(planned.size === 0 ? ["- The revised plan runs no command."] : []),
  ].join("\n");
}

const commandsOf = ({ criteria }: Step) =>
  criteria.flatMap((criterion) => (criterion.type === "command" ? [criterion.expected] : []));

/** The commands of the unfinished steps that failed when they were last run, each with how it failed. */
function failingCommandsOf(run: Run): Map<string, string> {
  const unfinished = run.steps.filter((state) => !isAcceptedOrSkipped(state));
  // A step that has not run yet may have taken a failing command over from a step that it replaced.
  const latestInRun = latestResultsOf([...run.replaced_steps, ...run.steps]);
  return new Map(
    unfinished.flatMap((state) => {
      const own = latestResultsOf([state]);
      return commandsOf(state.step).flatMap((command) => {
        const { passed = true, actual = "" } = own.get(command) ?? latestInRun.get(command) ?? {};
        return passed ? [] : [[command, actual] as const];
      });
    }),
  );
}

function latestResultsOf(states: StepState[]): Map<Json | undefined, CriterionResult> {
  const judged = states.flatMap(({ step, attempts }) => attempts.map((attempt) => ({ step, ...attempt })));
  const results = judged
    .toSorted((a, b) => Date.parse(a.started_at) - Date.parse(b.started_at))
    .flatMap(({ step, verdict }) =>
      (verdict?.criteria_results ?? []).filter(({ name }) =>
        step.criteria.some((criterion) => criterion.type === "command" && criterion.name === name),
      ),
    );
  return new Map(results.map((result) => [result.expected, result]));
}
