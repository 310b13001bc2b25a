import type { ExecuteTask, ToolUse } from "@tercet/contracts";
import { isInDoubt } from "@tercet/run";
import { openCallOf } from "../calls/open-call.ts";
import type { ExecutorContext } from "../context.ts";

export const ENDED_BY_PERSON =
  "The attempt was ended before its next call, because a person asked for a new attempt or a new plan.";

/** An attempt that must end still settles a write that is in doubt, so that the planner knows whether it was made. */
export function mustEndBefore(
  use: ToolUse | undefined,
  task: ExecuteTask,
  context: ExecutorContext,
): boolean {
  if (!task.must_end) return false;
  if (!use) return true;
  const { recordedCall, ruling } = openCallOf(use, task, context);
  const settlesDoubt =
    (recordedCall && isInDoubt(recordedCall)) || ruling?.choice === "done" || ruling?.choice === "repeat";
  return !settlesDoubt;
}
