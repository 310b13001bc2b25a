import { canonicalJson, excerpt, leavesOf } from "@tercet/base";
import {
  type Attempt,
  type CorrectedRejection,
  MAX_LESSON_LENGTH,
  type Step,
  type Verdict,
} from "@tercet/contracts";
import { isWorkspaceTool, labelOn, type Run, type StepState } from "@tercet/run";
import { STOP_WORDS, wordsIn } from "./words.ts";

// What a lesson may be made from, and what it may not say.

const MAX_CORRECTED_REJECTIONS = 10;
const FAULT_EXCERPT = 1_000;
/** This many words in a row are a quotation. */
const QUOTED_WORDS = 7;
/**
 * Anyone may have written a tool's output, so this many meaningful words in a row from it already count as a
 * quotation.
 */
const QUOTED_MEANINGFUL_WORDS = 3;

function correctedSteps(run: Run): StepState[] {
  return run.steps.filter(
    ({ step, revision, attempts }) => !step.call && revision > 0 && attempts.length > 1,
  );
}

export function correctedRejectionsOf(run: Run): CorrectedRejection[] {
  const toolsOf = (attempt: Attempt | undefined) => attempt?.tools?.map(({ tool }) => tool) ?? [];
  const all = correctedSteps(run).flatMap(({ step, attempts }) =>
    attempts.flatMap((attempt): CorrectedRejection[] => {
      const { id, verdict } = attempt;
      if (verdict?.verdict !== "retry" || mayBeAnOutage(attempt) || labelOn(run, id) === "wrong") return [];
      const faults = faultsIn(verdict, step).map((fault) => excerpt(fault, FAULT_EXCERPT));
      return [
        { faults, tools_when_rejected: toolsOf(attempt), tools_when_accepted: toolsOf(attempts.at(-1)) },
      ];
    }),
  );
  // The items of a batch are often rejected alike.
  return [...new Map(all.map((rejection) => [canonicalJson(rejection), rejection])).values()].slice(
    0,
    MAX_CORRECTED_REJECTIONS,
  );
}

/**
 * A tool server's failure cannot be told from a wrong argument, so no lesson is drawn from either. Nor is one drawn
 * from an attempt that gave no answer.
 */
function mayBeAnOutage({ tools = [], result }: Attempt): boolean {
  return !result?.claims || tools.some(({ tool, failures }) => failures > 0 && !isWorkspaceTool(tool));
}

/**
 * What was wrong, in the critic's own words. A failed check is named only by its type, because its result quotes
 * outputs, and its expected value comes from the plan.
 */
function faultsIn({ reason, criteria_results, judged_by, overruled }: Verdict, { criteria }: Step): string[] {
  const failed = criteria_results.filter(({ passed }) => !passed);
  const findings = failed.map(({ name, actual, by_model }) => {
    const criterion = criteria.find((known) => known.name === name);
    if (by_model) return actual ?? "";
    if (criterion?.type === "tool_called") return `It had to call ${criterion.expected}, and did not.`;
    return criterion ? `It failed a check of the type ${criterion.type}.` : `It broke the rule that ${name}.`;
  });
  return [...new Set([...(judged_by === "model" && !overruled ? [reason] : []), ...findings])];
}

const phraseOf = (words: string[]) => ` ${words.join(" ")} `;

function wordSequencesOf(words: string[], length: number): string[][] {
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length));
}

/** Ids, addresses, host names and long numbers. A tool's name is none. */
function valuesIn(lesson: string): string[][] {
  const tokens = lesson.match(/[\p{L}\p{N}_]+(?:[@.,:/+-][\p{L}\p{N}_]+)*/gu) ?? [];
  const isValue = (token: string) =>
    /@|\p{L}{2}\.\p{L}{2}|\p{L}-?\d|\d[\d.,:/-]{2,}\d/u.test(token) && !token.includes("__");
  return tokens.filter(isValue).map(wordsIn);
}

/** Drops each lesson that quotes the goal, the plan or a tool, or names a value from them. */
export function withoutLeaks(lessons: string[], run: Run, toolOutputs: string[]): string[] {
  const { goal, plans, clarifications } = run;
  const told = leavesOf([goal.goal, goal.input, plans.map(({ plan }) => plan), clarifications]).map(String);
  const [brief = [], outputs = []] = [told, toolOutputs].map((texts) =>
    texts.map((text) => phraseOf(wordsIn(text))),
  );
  const quotes = (sources: string[], sequences: string[][]) =>
    sequences.map(phraseOf).some((phrase) => sources.some((source) => source.includes(phrase)));
  const descriptions = plans.flatMap(({ plan }) => plan.steps.map(({ description }) => description));
  const whole = [goal.goal, ...descriptions].map(wordsIn).filter((words) => words.length > 1);

  return lessons.filter((lesson) => {
    const words = wordsIn(lesson);
    const meaningfulSequences = wordSequencesOf(words, QUOTED_MEANINGFUL_WORDS).filter(
      (sequence) => !sequence.some((word) => STOP_WORDS.has(word)),
    );
    return (
      words.length > 0 &&
      lesson.length <= MAX_LESSON_LENGTH &&
      !quotes([...brief, ...outputs], [...wordSequencesOf(words, QUOTED_WORDS), ...valuesIn(lesson)]) &&
      !quotes(outputs, [...meaningfulSequences, words]) &&
      !quotes([phraseOf(words)], whole)
    );
  });
}
