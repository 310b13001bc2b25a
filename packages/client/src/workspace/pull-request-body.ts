import { escapeControlCharacters } from "@tercet/base";
import type { Criterion, CriterionResult, RunView, StepView } from "@tercet/contracts";
import type { CommitMessage } from "./commit-message.ts";

interface Contents {
  message: CommitMessage;
  checkpoint?: string;
  left_out: string[];
  /** The files that were uploaded with changes which are not in the commit's parent. */
  uncommitted?: string[];
}

/** One line of the body. It counts as passed only if the critic recorded that it did. */
interface Outcome {
  passed: boolean;
  text: string;
}

/** Writes a pull request's body in Markdown: the commit's message, and what was and was not checked. */
export function pullRequestBodyOf(
  run: RunView,
  { message, checkpoint, left_out, uncommitted = [] }: Contents,
): string {
  const outcomes = [
    ...(checkpoint === undefined
      ? outcomesOf(run)
      : [notPassed(`These are the files of checkpoint ${checkpoint}, and not the run's accepted work.`)]),
    ...left_out.map((path) => notPassed(`The run also wrote ${asCode(path)}, which is not in this commit.`)),
    ...(uncommitted.length > 0 ? [notPassed(describeUncommitted(uncommitted))] : []),
  ];
  const listOf = (passed: boolean) =>
    [...new Set(outcomes.filter((outcome) => outcome.passed === passed).map(({ text }) => `- ${text}`))].join(
      "\n",
    );
  return [
    asQuotation(message.body || message.subject),
    "## Checks that passed",
    listOf(true) || "None.",
    ...(listOf(false) ? ["## Not verified", listOf(false)] : []),
    `Tercet-Run: ${run.run_id}`,
  ].join("\n\n");
}

const MAX_PATHS_NAMED = 10;

function describeUncommitted(paths: string[]): string {
  const named = paths.slice(0, MAX_PATHS_NAMED).map(asCode).join(", ");
  const rest = paths.length > MAX_PATHS_NAMED ? ` and ${paths.length - MAX_PATHS_NAMED} more` : "";
  return `The checks ran with other versions of these files than this branch has: ${named}${rest}.`;
}

function outcomesOf(run: RunView): Outcome[] {
  const { status, checks, final_review, steps, replaced_steps } = run;
  // The verdict on a plan's only step judges the `custom` checks, and a later final review does not repeat them.
  const verdict = steps.length === 1 ? steps[0]?.history.at(-1)?.verdict : undefined;
  const customResults = verdict?.covers_goal && verdict.verdict === "accept" ? verdict.criteria_results : [];
  const checkOutcomes = checks.map((check) => {
    const results = [
      ...(check.type === "custom" ? customResults : []),
      ...(final_review?.criteria_results ?? []),
    ];
    return outcomeOf(check, results, "on the final files");
  });
  const keptCommands = [...checks, ...steps.flatMap(({ criteria }) => criteria)]
    .filter(isCommand)
    .map(labelOf);
  const droppedCommands = replaced_steps
    .flatMap(({ criteria }) => criteria.filter(isCommand).map(labelOf))
    .filter((label) => !keptCommands.includes(label));
  return [
    ...(status === "succeeded"
      ? []
      : [notPassed(`The run's status is ${status}, so this is only the work that was accepted.`)]),
    ...checkOutcomes,
    ...steps.flatMap((step) => outcomesOfStep(step, run)),
    ...droppedCommands.map((label) => notPassed(`${label} was dropped when the plan was revised.`)),
    ...(final_review?.judged_by === "person"
      ? [notPassed("A person accepted the finished work in the critic's place.")]
      : []),
  ];
}

function outcomesOfStep(step: StepView, { checks, steps }: RunView): Outcome[] {
  // A batch is described by its items.
  if (steps.some(({ item_of }) => item_of === step.id)) return [];
  const name = `the step ${asCode(step.id)}`;
  if (step.status !== "accepted") return [notPassed(`The critic did not accept ${name}.`)];
  const attempt = step.history.at(-1);
  const results = attempt?.verdict?.criteria_results ?? [];
  const finalCommands = checks.filter(isCommand).map(labelOf);
  const commandOutcomes = step.criteria.filter(isCommand).flatMap((criterion) => {
    const outcome = outcomeOf(criterion, results, `after ${name}`);
    return outcome.passed && finalCommands.includes(labelOf(criterion)) ? [] : [outcome];
  });
  if (step.accepted_by === "person")
    return [...commandOutcomes, notPassed(`A person accepted ${name} in the critic's place.`)];
  const wasReviewed = step.accepted_by === "model" && attempt?.result?.files?.changed.length;
  return [
    ...commandOutcomes,
    ...(wasReviewed ? [{ passed: true, text: `The critic's model accepted the diff of ${name}.` }] : []),
  ];
}

function outcomeOf(criterion: Criterion, results: CriterionResult[], when: string): Outcome {
  const ownResults = results.filter(({ name }) => name === criterion.name);
  const passed = ownResults.length > 0 && ownResults.every((result) => result.passed);
  const verb = passed ? "passed" : ownResults.length > 0 ? "failed" : "did not run";
  return { passed, text: `${labelOf(criterion)} ${verb} ${when}.` };
}

const notPassed = (text: string): Outcome => ({ passed: false, text });

const isCommand = ({ type }: Criterion) => type === "command";

/** A command is shown as it was run, because a planner can give it any name. */
const labelOf = (criterion: Criterion) =>
  asCode(criterion.type === "command" ? criterion.expected : criterion.name);

function asCode(text: string): string {
  const line = escapeControlCharacters(text.trim()).replaceAll("\n", "\\n");
  const longestRun = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, padding] = ["`".repeat(longestRun + 1), longestRun > 0 ? " " : ""];
  return `${fence}${padding}${line}${padding}${fence}`;
}

/**
 * A model's words are quoted, so that they cannot pose as the list of checks. A zero-width space keeps the few tags
 * that could end the quotation, or hide all that follows it, from being read as HTML.
 */
function asQuotation(text: string): string {
  return text
    .replace(/<(?=[!?]|\/blockquote|details|table)/gi, "<\u200B")
    .split("\n")
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}
