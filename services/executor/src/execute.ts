import {
  callsIn,
  type ExecuteTask,
  excerpt,
  hashOf,
  type Outcome,
  type RecordedCall,
  resultText,
  usageIn,
} from "@tercet/contracts";
import { AttemptTimeError } from "@tercet/runtime";
import { runCallStep } from "./call-step.ts";
import { type Ending, type ExecutorContext, failed } from "./context.ts";
import { fingerprintOf } from "./guardrails.ts";
import { runToolLoop } from "./tool-loop.ts";

const EVIDENCE_EXCERPT = 300;

/** Does one step. The evidence and the time come from the journal, whatever the model says. */
export async function execute(task: ExecuteTask, context: ExecutorContext): Promise<Outcome> {
  const { call } = task.step;
  const ending = await (call ? runCallStep(task, call, context) : runToolLoop(task, context)).catch(
    failIfOutOfTime,
  );
  if ("type" in ending) return ending;
  const { entries } = context.journal;
  const result = {
    step_id: task.step.id,
    ...ending,
    evidence: callsIn(entries).map(evidenceOf),
    calls_hash: call ? undefined : hashOf(callsIn(entries).map(fingerprintOf)),
    execution_time_ms: usageIn(entries).working_time_ms,
  };
  return { type: "result", result };
}

function failIfOutOfTime(error: unknown): Ending {
  if (error instanceof AttemptTimeError) return failed(error.message);
  throw error;
}

function evidenceOf({ tool, arguments: args, result }: RecordedCall): string {
  const call = `${tool} ${excerpt(JSON.stringify(args), EVIDENCE_EXCERPT)}`;
  if (!result) return `${call} has no recorded result`;
  return `${call} ${result.ok ? "returned" : "failed"}: ${excerpt(resultText(result), EVIDENCE_EXCERPT)}`;
}
