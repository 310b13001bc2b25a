import { type CritiqueTask, hashOf, needsModel, type Step, type Verdict } from "@tercet/contracts";
import { ask, type ConversationContext, roomFor } from "@tercet/model";
import { type Evidence, runChecks } from "./checks.ts";
import { briefFor, SYSTEM } from "./critique-prompt.ts";
import { describeFailures, opinionFormat, type Statement } from "./opinion.ts";

const { answer_schema, read } = opinionFormat(["accept", "retry", "escalate"]);

/** Mechanical checks, then the model. The model can reject what passed, and never accept what failed. */
export async function critique(
  task: CritiqueTask,
  evidence: Evidence,
  context: ConversationContext,
): Promise<Verdict> {
  const { step, result, attempt_number } = task;
  const about = { step_id: step.id, attempt_number, result_hash: hashOf(result) };
  const checks = runChecks(step, result, evidence);

  if (!needsModel(step)) {
    const failures = describeFailures(checks);
    const reason = failures ?? "Every check passed.";
    return {
      ...about,
      verdict: failures ? "retry" : "accept",
      reason,
      criteria_results: checks,
      judged_by: "checks",
    };
  }

  const statements = statementsOf(step);
  const text = briefFor(task, { evidence, checks, statements }, await roomFor(task, context));
  const opening = { model: task.model, system: SYSTEM, text, answer_schema };
  const opinion = await ask(opening, (answer) => read(answer, statements), context);
  const criteria_results = [...checks, ...opinion.results];
  const overruling = opinion.verdict === "accept" ? describeFailures(criteria_results) : undefined;
  const { verdict, reason } = overruling ? { verdict: "retry" as const, reason: overruling } : opinion;
  return { ...about, verdict, reason, criteria_results, judged_by: "model" };
}

function statementsOf({ done_when, criteria }: Step): Statement[] {
  return [
    ...(done_when ? [{ name: "done_when", statement: done_when }] : []),
    ...criteria.flatMap((given) =>
      given.type === "custom" ? [{ name: given.name, statement: given.expected }] : [],
    ),
  ];
}
