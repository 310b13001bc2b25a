import { randomUUID } from "node:crypto";
import { canonicalJson, type JsonObject } from "@tercet/base";
import {
  type CallRuling,
  ElicitationChoice,
  type ExecuteTask,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolUse,
  UNPIN_TOOL,
  type WriteCheck,
} from "@tercet/contracts";
import { callsIn, findWriteCheckOf, type RecordedCall } from "@tercet/run";
import { recordPastSpan } from "@tercet/runtime";
import type { ExecutorContext, ParkedOutcome } from "../context.ts";
import { type Reply, resultOf } from "./replies.ts";

/** A call that has no result yet, together with what the journal and the task say about it. */
export interface OpenCall {
  /** The call as the model or the step asked for it. */
  originalUse: ToolUse;
  /** The call as it will be made, with any arguments that a person edited. */
  use: ToolUse;
  /** The journal's record of the call, if a try at it has begun. */
  recordedCall: RecordedCall | undefined;
  /** A person's decision about making this call. It is absent once a try has used the decision. */
  ruling: CallRuling | undefined;
  /** The critic's verdict on the call, if it has one that still holds. */
  writeCheck: WriteCheck | undefined;
}

export function openCallOf(originalUse: ToolUse, task: ExecuteTask, { journal }: ExecutorContext): OpenCall {
  const { call_id, tool } = originalUse;
  const recordedCall = callsIn(journal.entries).find((call) => call.call_id === call_id);
  const taskRuling = ElicitationChoice.safeParse(task.ruling?.choice).success ? undefined : task.ruling;
  const isRulingUsed = recordedCall?.sent.some(({ request_id }) => request_id === taskRuling?.request_id);
  const ruling =
    taskRuling?.call.call_id === call_id && taskRuling.call.tool === tool && !isRulingUsed
      ? taskRuling
      : undefined;
  // An approval covers the arguments that the person was shown, or the arguments that the person wrote
  // instead.
  const args = ruling?.arguments ?? (ruling?.call ?? recordedCall ?? originalUse).arguments;
  return {
    originalUse,
    use: { call_id, tool, arguments: args },
    recordedCall,
    ruling,
    writeCheck: findWriteCheckOf(originalUse, journal.entries),
  };
}

/**
 * A person wrote a `call` step's arguments, so only a model's calls are checked. A call that has begun, or that a
 * person has approved, has passed this point before.
 */
export function needsWriteCheck({ recordedCall, ruling, writeCheck }: OpenCall, task: ExecuteTask): boolean {
  return (
    task.check_writes &&
    !task.step.call &&
    !recordedCall &&
    ruling?.choice !== "approve" &&
    writeCheck?.verdict !== "accept"
  );
}

export function journalEntryFor(
  { originalUse, use, recordedCall, ruling }: OpenCall,
  {
    tool,
    idempotency_key,
    args = use.arguments,
  }: { tool?: Tool; idempotency_key?: string; args?: JsonObject } = {},
): ToolCall {
  return {
    type: "tool_call",
    ...use,
    arguments: args,
    edited_from:
      canonicalJson(args) === canonicalJson(originalUse.arguments) ? undefined : originalUse.arguments,
    remark: ruling?.choice === "approve" ? ruling.text : recordedCall?.remark,
    effect: recordedCall?.effect ?? tool?.effect ?? "read",
    polling: tool?.polling || undefined,
    idempotency_key: idempotency_key ?? recordedCall?.idempotency_key ?? randomUUID(),
    request_id: ruling?.request_id ?? recordedCall?.request_id,
  };
}

/**
 * Journals a call that is answered without being sent. The call and its result are stored in one append, so
 * that a crash cannot leave what looks like a write with no result.
 */
export async function journalUnsentCall(
  call: ToolCall,
  reply: Reply,
  { journal }: ExecutorContext,
): Promise<ToolResult> {
  const result = resultOf(call, reply);
  await journal.append(call, result);
  // The tool's name is left out, because a model may have made it up from anything that it has read.
  if (reply.answered_by === "service" && !reply.ok)
    recordPastSpan("call refused", 0, { "gen_ai.tool.call.id": call.call_id, "error.type": "refused" });
  return result;
}

export function approvalRequestFor(
  { use }: OpenCall,
  { input_schema }: Tool,
  because: string,
): ParkedOutcome {
  return {
    type: "parked",
    kind: "approval",
    call: use,
    reason:
      use.tool === UNPIN_TOOL
        ? "The step asks to change files that are pinned. If you approve, they may be changed for the rest of the run."
        : `This call needs approval, because ${because}.`,
    input_schema,
  };
}
