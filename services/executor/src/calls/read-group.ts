import type { ExecuteTask, Tool, ToolUse } from "@tercet/contracts";
import { needOfTool } from "@tercet/run";
import type { ExecutorContext } from "../context.ts";
import { findReasonToAskApproval } from "./approval-rules.ts";
import { findArgumentProblem } from "./argument-check.ts";
import { type OpenCall, openCallOf } from "./open-call.ts";

export const MAX_READS_AT_ONCE = 8;

/** With this signal, a server that is down is tried once and not waited for. */
const WITHOUT_WAITING = AbortSignal.abort();

/** A read that is ready to be sent, and has a slot for its tool. */
export interface GroupedRead {
  openCall: OpenCall;
  tool: Tool;
  /** May be called more than once. */
  releaseSlot(): void;
}

/**
 * Chooses the reads at the head of a turn's open calls that can be sent at the same time. The group ends before any call
 * that needs more than sending, and before a read whose tool has no slot free. Gives none if that leaves only one.
 */
export async function gatherReadGroup(
  uses: ToolUse[],
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<GroupedRead[]> {
  const { toolbox, slot, signal } = context;
  if (uses.length < 2) return [];
  const { tools } = toolbox.catalogue;
  const candidates: OpenCall[] = [];
  for (const use of uses.slice(0, MAX_READS_AT_ONCE)) {
    const openCall = openCallOf(use, task, context);
    const tool = tools.find(({ name }) => name === use.tool);
    if (!tool || !isPlainRead(openCall, tool) || !context.mayJoinReadGroup(use.call_id)) break;
    candidates.push(openCall);
  }
  const [first, second] = candidates;
  if (!first || !second) return [];

  await slot.moveTo(needOfTool(first.use.tool), signal);
  const group: GroupedRead[] = [];
  for (const openCall of candidates) {
    const { tool: name } = openCall.use;
    // A read whose server is down is left to be made alone, which waits for the server or says what is wrong.
    const connecting = toolbox.waitForTool(name, WITHOUT_WAITING).catch(() => undefined);
    const tool = await slot.watchForHoldUp(() => true, connecting);
    if (!tool || !isPlainRead(openCall, tool)) break;
    const releaseSlot = openCall === first ? slot.release : slot.tryTakeAnother(needOfTool(name));
    if (!releaseSlot) break;
    group.push({ openCall, tool, releaseSlot });
  }
  return group.length > 1 ? group : [];
}

/**
 * A read that has begun before is made alone, so that a read which kills its worker does not take the others with it
 * again. A polling tool may wait for something that the next read is to see.
 */
function isPlainRead({ use, recordedCall, ruling, writeCheck }: OpenCall, tool: Tool): boolean {
  return (
    tool.effect === "read" &&
    !tool.polling &&
    !(recordedCall || ruling || writeCheck) &&
    !findArgumentProblem(use.arguments, tool) &&
    !findReasonToAskApproval(tool.approval, use.arguments)
  );
}
