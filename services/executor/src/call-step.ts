import {
  callsIn,
  type ExecuteTask,
  excerpt,
  fillReferences,
  isJsonObject,
  pointersIn,
  type Step,
} from "@tercet/contracts";
import { confirmLatestWrite } from "./calls/confirm.ts";
import { settleCall } from "./calls/settle-call.ts";
import { type Ending, type ExecutorContext, failed, type Parking } from "./context.ts";

/** A step that is one tool call, with no model. */
export async function runCallStep(
  task: ExecuteTask,
  { tool, arguments: template = {} }: NonNullable<Step["call"]>,
  context: ExecutorContext,
): Promise<Ending | Parking> {
  const { values } = task;
  const missing = pointersIn(template).filter((pointer) => !Object.hasOwn(values, pointer));
  if (missing.length > 0) return failed(`$from finds nothing at ${missing.join(", ")}`);
  const args = fillReferences(template, values);
  if (!isJsonObject(args)) return failed("The call's arguments must be an object");

  const [recorded] = callsIn(context.journal.entries);
  const result =
    recorded?.result ?? (await settleCall({ call_id: "call", tool, arguments: args }, task, context));
  if (result.type === "parked") return result;
  await confirmLatestWrite(context);
  if (!result.ok) return failed(excerpt(result.text, 2_000));
  return { status: "completed", output: result.structured ?? result.text };
}
