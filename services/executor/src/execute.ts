import {
  callsIn,
  type ExecuteTask,
  excerpt,
  type Outcome,
  type RecordedCall,
  resultText,
} from "@tercet/contracts";
import { runCallStep } from "./call-step.ts";
import type { ExecutorContext } from "./context.ts";
import { runToolLoop } from "./tool-loop.ts";

const EVIDENCE_EXCERPT = 300;

/** Does one step. The evidence and the time come from the journal, whatever the model says. */
export async function execute(task: ExecuteTask, context: ExecutorContext): Promise<Outcome> {
  const { call } = task.step;
  const ending = call ? await runCallStep(task, call, context) : await runToolLoop(task, context);
  if ("type" in ending) return ending;
  const { entries } = context.journal;
  const result = {
    step_id: task.step.id,
    ...ending,
    evidence: callsIn(entries).map(describeCall),
    execution_time_ms: entries.reduce(
      (ms, entry) => ms + ("duration_ms" in entry ? entry.duration_ms : 0),
      0,
    ),
  };
  return { type: "result", result };
}

function describeCall({ tool, arguments: args, result }: RecordedCall): string {
  const call = `${tool} ${excerpt(JSON.stringify(args), EVIDENCE_EXCERPT)}`;
  if (!result) return `${call} has no recorded result`;
  return `${call} ${result.ok ? "returned" : "failed"}: ${excerpt(resultText(result), EVIDENCE_EXCERPT)}`;
}
