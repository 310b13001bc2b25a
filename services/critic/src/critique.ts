import { type CritiqueTask, hashOf, needsModel, type Step, type Verdict } from "@tercet/contracts";
import { ask, type ConversationContext, roomFor } from "@tercet/model";
import { type Evidence, runChecks } from "./checks.ts";
import { briefFor, systemFor } from "./critique-prompt.ts";
import { describeFailures, opinionFormat, type Statement } from "./opinion.ts";
import type { Pacer } from "./pacing.ts";

const VERDICTS = ["accept", "retry", "escalate"] as const;
const UNSCORED = opinionFormat(VERDICTS);

/** Mechanical checks, then the model. The model can reject what passed, and never accept what failed. */
export async function critique(
  task: CritiqueTask,
  evidence: Evidence,
  context: ConversationContext & { pacer?: Pacer },
): Promise<Verdict> {
  const { step, result, attempt_number } = task;
  const about = { step_id: step.id, attempt_number, result_hash: hashOf(result) };
  const check = (mostSteps?: number) => runChecks(step, result, evidence, mostSteps);
  const { results: checks } = context.pacer?.check(task, check) ?? check();

  if (task.checks_only || !needsModel(step)) {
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

  const { answer_schema, read } = task.rubric ? opinionFormat(VERDICTS, task.rubric) : UNSCORED;
  const statements = statementsOf(step);
  const text = briefFor(task, { evidence, checks, statements }, await roomFor(task, context));
  const opening = { model: task.model, system: systemFor(task), text, answer_schema };
  const opinion = await ask(opening, (answer) => read(answer, statements), context);
  const { results: scores = [], score } = opinion.scoring ?? {};
  const criteria_results = [...checks, ...opinion.results, ...scores];
  const judged = { ...about, criteria_results, score, judged_by: "model" } as const;
  const overruling = opinion.verdict === "accept" ? describeFailures(criteria_results) : undefined;
  if (overruling) return { ...judged, verdict: "retry", reason: overruling, overruled: true };
  // The model does not know which of its scores were too low, and the next attempt must.
  const reason = [opinion.reason, describeFailures(scores) ?? []].flat().join(" ");
  return { ...judged, verdict: opinion.verdict, reason };
}

function statementsOf({ done_when, criteria }: Step): Statement[] {
  return [
    ...(done_when ? [{ name: "done_when", statement: done_when }] : []),
    ...criteria.flatMap((given) =>
      given.type === "custom" ? [{ name: given.name, statement: given.expected }] : [],
    ),
  ];
}
