import type { FinalReview, ReviewTask } from "@tercet/contracts";
import { ask, type ConversationContext, roomFor, systemPrompt } from "@tercet/model";
import { briefFor, SYSTEM } from "./final-review-prompt.ts";
import { describeFailures, opinionFormat, type Statement } from "./opinion.ts";

const { answer_schema, read } = opinionFormat(["accept", "escalate"]);

/** Steps can each be right and still not add up to the goal. */
export async function finalReview(task: ReviewTask, context: ConversationContext): Promise<FinalReview> {
  const statements: Statement[] = [
    { name: "goal", statement: "The work achieves the goal, as far as the facts allow." },
    ...(task.spec?.acceptance ?? []).map((statement, index) => ({
      name: `acceptance ${index + 1}`,
      statement,
    })),
  ];
  const opening = {
    model: task.model,
    system: systemPrompt([SYSTEM], task.instructions),
    text: briefFor(task, statements, await roomFor(task, context)),
    answer_schema,
  };
  const opinion = await ask(opening, (answer) => read(answer, statements), context);
  const overruling = opinion.verdict === "accept" ? describeFailures(opinion.results) : undefined;
  const { verdict, reason } = overruling ? { verdict: "escalate" as const, reason: overruling } : opinion;
  return { verdict, reason, criteria_results: opinion.results, judged_by: "model" };
}
