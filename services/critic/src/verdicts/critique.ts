import { hashOf } from "@tercet/base";
import type { CritiqueTask, Step, Verdict } from "@tercet/contracts";
import { askForAnswer, type ConversationContext, fetchSizeLimit } from "@tercet/model";
import { needsModel } from "@tercet/run";
import type { CheckPacer } from "../checks/check-pacer.ts";
import { type Evidence, evaluateChecks } from "../checks/mechanical-checks.ts";
import { critiqueMessageFor, critiqueSystemPromptFor } from "../prompts/critique.ts";
import { describeFailures, opinionFormat, type Statement } from "./opinion.ts";

const VERDICTS = ["accept", "retry", "escalate"] as const;
const FORMAT_WITHOUT_RUBRIC = opinionFormat(VERDICTS);

/**
 * Judges one attempt, first by the mechanical checks and then by the model. The model can reject an attempt
 * that passed the checks, but cannot accept an attempt that failed them.
 */
export async function runCritique(
  task: CritiqueTask,
  evidence: Evidence,
  context: ConversationContext & { pacer?: CheckPacer },
): Promise<Verdict> {
  const { step, result, attempt_number } = task;
  const verdictSubject = { step_id: step.id, attempt_number, result_hash: hashOf(result) };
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
  const statements = statementsOf(step);
  const text = critiqueMessageFor(
    task,
    { evidence, checks, statements },
    await fetchSizeLimit(task, context),
  );
  const opening = { model: task.model, system: critiqueSystemPromptFor(task), text, answer_schema };
  const opinion = await askForAnswer(opening, (answer) => parseOpinion(answer, statements), context);
  const { results: scores = [], score } = opinion.scoring ?? {};
  const criteria_results = [...checks, ...opinion.results, ...scores];
  const modelVerdict = { ...verdictSubject, criteria_results, score, judged_by: "model" } as const;
  const overrulingFailures = opinion.verdict === "accept" ? describeFailures(criteria_results) : undefined;
  if (overrulingFailures)
    return { ...modelVerdict, verdict: "retry", reason: overrulingFailures, overruled: true };
  // The model does not know the thresholds, so the scores that were too low are added to its reason for the
  // next attempt to read.
  const reason = [opinion.reason, describeFailures(scores) ?? []].flat().join(" ");
  return { ...modelVerdict, verdict: opinion.verdict, reason };
}

function statementsOf({ done_when, criteria }: Step): Statement[] {
  return [
    ...(done_when ? [{ name: "done_when", statement: done_when }] : []),
    ...criteria.flatMap((criterion) =>
      criterion.type === "custom" ? [{ name: criterion.name, statement: criterion.expected }] : [],
    ),
  ];
}
