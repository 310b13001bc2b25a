import { hashOf } from "@tercet/base";
import { type CritiqueTask, type Step, Verdict } from "@tercet/contracts";
import { needsModel } from "@tercet/run";
import type { CheckPacer } from "../checks/check-pacer.ts";
import { type Evidence, evaluateChecks } from "../checks/mechanical-checks.ts";
import { critiqueMaterialsFor, critiquePromptsFor } from "../prompts/critique.ts";
import { askAboutWholeEvidence, type InquiryContext } from "./ask-in-parts.ts";
import {
  customStatementsOf,
  describeFailures,
  goalStatementsOf,
  opinionFormat,
  overrulingOf,
  type Statement,
} from "./opinion.ts";
import { pageStatementsOf } from "./page-claims.ts";

const VERDICTS = Verdict.shape.verdict.options;
const FORMAT_WITHOUT_RUBRIC = opinionFormat(VERDICTS);

/**
 * Judges one attempt, first by the mechanical checks and then by the model. The model can reject an attempt
 * that passed the checks, but cannot accept an attempt that failed them.
 */
export async function runCritique(
  task: CritiqueTask,
  evidence: Evidence,
  context: InquiryContext & { pacer?: CheckPacer },
): Promise<Verdict> {
  const { step, result, attempt_number } = task;
  const verdictSubject = {
    step_id: step.id,
    attempt_number,
    result_hash: task.result_hash ?? hashOf(result),
  };
  const evaluate = (maxSteps?: number) => evaluateChecks(step, result, evidence, maxSteps);
  const { results: checks } = context.pacer?.runCheck(task, evaluate) ?? evaluate();

  if (task.checks_only || !needsModel(step)) {
    const failures = describeFailures(checks);
    const reason = failures ?? "Every check passed.";
    return {
      ...verdictSubject,
      verdict: failures ? "retry" : "accept",
      reason,
      criteria_results: checks,
      judged_by: "checks",
    };
  }

  const { answer_schema, parseOpinion } = task.rubric
    ? opinionFormat(VERDICTS, task.rubric)
    : FORMAT_WITHOUT_RUBRIC;
  const { whole_run } = task;
  const stepStatements = [...statementsOf(step), ...pageStatementsOf(evidence)];
  const runStatements = whole_run
    ? [...goalStatementsOf(whole_run), ...customStatementsOf(whole_run.checks)]
    : [];
  const statements = [...stepStatements, ...runStatements];
  const opinion = await askAboutWholeEvidence(
    {
      task,
      prompts: critiquePromptsFor(task, evidence),
      verdicts: VERDICTS,
      calls: [...evidence.earlierCalls, ...evidence.calls],
      materials: critiqueMaterialsFor(task, { evidence, checks, statements }),
      answer_schema,
      parse: (answer) => parseOpinion(answer, statements),
    },
    context,
  );
  const { results: scores = [], score } = opinion.scoring ?? {};
  const criteria_results = [...checks, ...opinion.results, ...scores];
  const findings = {
    ...verdictSubject,
    criteria_results,
    score,
    harm: opinion.harm,
    covers_goal: whole_run && true,
  };
  if (opinion.verdict === "accept") {
    const stepResults = [...checks, ...opinion.results.slice(0, stepStatements.length)];
    const stepFailures = describeFailures([...stepResults, ...scores]);
    // Scores of a step that was not done properly say little about the work, so that step is tried again first.
    const verdict = describeFailures(stepResults) ? "retry" : (task.rubric?.on_low_score ?? "retry");
    if (stepFailures) return { ...findings, verdict, ...overrulingOf(stepFailures, checks) };
    // The step was done as it is written, and the goal is still not met. Only the planner can mend that.
    const runFailures = describeFailures(criteria_results);
    if (runFailures) return { ...findings, verdict: "escalate", ...overrulingOf(runFailures, checks) };
  }
  // The model does not know the thresholds, so the scores that were too low are added to its reason for the
  // next attempt to read.
  const reason = [opinion.reason, describeFailures(scores) ?? []].flat().join(" ");
  return { ...findings, verdict: opinion.verdict, reason, judged_by: "model" };
}

function statementsOf({ done_when, criteria }: Step): Statement[] {
  return [
    ...(done_when ? [{ name: "done_when", statement: done_when }] : []),
    ...customStatementsOf(criteria),
  ];
}
