import { excerpt, fillReferences, isJsonObject, pointersIn } from "@tercet/base";
import type { ExecuteTask, Step } from "@tercet/contracts";
import { callsIn } from "@tercet/run";
import { performCall } from "../calls/perform-call.ts";
import {
  type ExecutorContext,
  failedEnding,
  type Interrupted,
  type ParkedOutcome,
  type StepEnding,
} from "../context.ts";
import { runConfirmationOfLatestWrite } from "../writes/confirm.ts";
import { ENDED_BY_PERSON, mustEndBefore } from "./must-end.ts";

/** Runs a `call` step, which is a single tool call and uses no model. */
export async function runCallStep(
  task: ExecuteTask,
  { tool, arguments: template = {} }: NonNullable<Step["call"]>,
  context: ExecutorContext,
): Promise<StepEnding | ParkedOutcome | Interrupted> {
  const { values } = task;
  const missingPointers = pointersIn(template).filter((pointer) => !Object.hasOwn(values, pointer));
  if (missingPointers.length > 0) return failedEnding(`$from finds nothing at ${missingPointers.join(", ")}`);
  const args = fillReferences(template, values);
  if (!isJsonObject(args)) return failedEnding("The call's arguments must be an object");

  const [recordedCall] = callsIn(context.journal.entries);
  const use = { call_id: "call", tool, arguments: args };
  if (!recordedCall?.result && mustEndBefore(use, task, context)) return failedEnding(ENDED_BY_PERSON);
  const result = recordedCall?.result ?? (await performCall(use, task, context));
  if (result.type === "needs_write_check") throw new Error("A call step has no write check.");
  if (result.type === "parked" || result.type === "interrupted") return result;
  await runConfirmationOfLatestWrite(context);
  if (!result.ok) return failedEnding(excerpt(result.text, 2_000));
  return { status: "completed", output: result.structured ?? result.text };
}
