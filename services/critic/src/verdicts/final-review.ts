import type { FinalReview, ReviewTask } from "@tercet/contracts";
import { askForAnswer, type ConversationContext, fetchSizeLimit, systemPrompt } from "@tercet/model";
import { FINAL_REVIEW_SYSTEM_PROMPT, finalReviewMessageFor } from "../prompts/final-review.ts";
import { describeFailures, opinionFormat, type Statement } from "./opinion.ts";

const { answer_schema, parseOpinion } = opinionFormat(["accept", "escalate"]);

/**
 * Judges the whole run against its goal, because steps can each be right and still not achieve the goal
 * together.
 */
export async function runFinalReview(task: ReviewTask, context: ConversationContext): Promise<FinalReview> {
  const statements: Statement[] = [
    { name: "goal", statement: "The work achieves the goal, as far as the facts allow." },
    ...(task.spec?.acceptance ?? []).map((statement, index) => ({
      name: `acceptance ${index + 1}`,
      statement,
    })),
  ];
  const opening = {
    model: task.model,
    system: systemPrompt([FINAL_REVIEW_SYSTEM_PROMPT], task.instructions),
    text: finalReviewMessageFor(task, statements, await fetchSizeLimit(task, context)),
    answer_schema,
  };
  const opinion = await askForAnswer(opening, (answer) => parseOpinion(answer, statements), context);
  const overrulingFailures = opinion.verdict === "accept" ? describeFailures(opinion.results) : undefined;
  const { verdict, reason } = overrulingFailures
    ? { verdict: "escalate" as const, reason: overrulingFailures }
    : opinion;
  return { verdict, reason, criteria_results: opinion.results, judged_by: "model" };
}
