import { FinalReview, type ReviewTask } from "@tercet/contracts";
import type { CheckPacer } from "../checks/check-pacer.ts";
import { type Evidence, evaluateCriteria } from "../checks/mechanical-checks.ts";
import { finalReviewMaterialsFor, finalReviewPromptFor } from "../prompts/final-review.ts";
import { askAboutWholeEvidence, type InquiryContext } from "./ask-in-parts.ts";
import {
  customStatementsOf,
  describeFailures,
  goalStatementsOf,
  opinionFormat,
  overrulingOf,
} from "./opinion.ts";

const VERDICTS = FinalReview.shape.verdict.options;
const { answer_schema, parseOpinion } = opinionFormat(VERDICTS);

/**
 * Applies the run's own checks to its finished work, and judges that work against the goal, because steps can each be
 * right and still not achieve the goal together.
 */
export async function runFinalReview(
  task: ReviewTask,
  evidence: Evidence,
  context: InquiryContext & { pacer?: CheckPacer },
): Promise<FinalReview> {
  const evaluate = (maxSteps?: number) =>
    evaluateCriteria(task.checks ?? [], { output: task.output ?? null, maxSteps }, evidence);
  const { results: checks } = context.pacer?.runCheck(task, evaluate) ?? evaluate();
  const failedChecks = describeFailures(checks);
  const statements = [
    ...(task.judges_goal ? goalStatementsOf(task) : []),
    ...customStatementsOf(task.checks),
  ];
  if (statements.length === 0) {
    const verdict = failedChecks ? "escalate" : "accept";
    return {
      verdict,
      reason: failedChecks ?? "Every check passed.",
      criteria_results: checks,
      judged_by: "checks",
    };
  }

  const { verdict, reason, harm, results } = await askAboutWholeEvidence(
    {
      task,
      prompts: [finalReviewPromptFor(task)],
      verdicts: VERDICTS,
      calls: task.writes,
      materials: finalReviewMaterialsFor(task, { files: evidence.files, checks, statements }),
      answer_schema,
      parse: (answer) => parseOpinion(answer, statements),
    },
    context,
  );
  const criteria_results = [...checks, ...results];
  const failures = verdict === "accept" ? describeFailures(criteria_results) : undefined;
  if (failures) return { verdict: "escalate", criteria_results, ...overrulingOf(failures, checks) };
  // The planner is told only the reason, so the reason must say how a check failed.
  return {
    verdict,
    reason: [reason, failedChecks ?? []].flat().join(" "),
    harm,
    criteria_results,
    judged_by: "model",
  };
}
