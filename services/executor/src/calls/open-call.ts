import { randomUUID } from "node:crypto";
import {
  callsIn,
  canonicalJson,
  type ExecuteTask,
  type JsonObject,
  type RecordedCall,
  type Ruling,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolUse,
} from "@tercet/contracts";
import type { ExecutorContext, Parking } from "../context.ts";
import { type Reply, resultOf } from "./replies.ts";

/** A call that has no result yet, as its journal and its task have it. */
export interface OpenCall {
  /** As the model or the step asked for it. */
  asked: ToolUse;
  /** As it is now to be made. */
  use: ToolUse;
  begun: RecordedCall | undefined;
  /** A person's answer, until a try has used it. */
  ruling: Ruling | undefined;
}

export function openCallOf(asked: ToolUse, task: ExecuteTask, { journal }: ExecutorContext): OpenCall {
  const { call_id, tool } = asked;
  const begun = callsIn(journal.entries).find((call) => call.call_id === call_id);
  const given = task.ruling;
  const isUsed = begun?.sent.some(({ request_id }) => request_id === given?.request_id);
  const ruling = given?.call.call_id === call_id && given.call.tool === tool && !isUsed ? given : undefined;
  // What a person allowed is what they were shown, or what they wrote in its place.
  const args = ruling?.arguments ?? (ruling?.call ?? begun ?? asked).arguments;
  return { asked, use: { call_id, tool, arguments: args }, begun, ruling };
}

/** The call's entry for the journal. */
export function entryFor(
  { asked, use, begun, ruling }: OpenCall,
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
    edited_from: canonicalJson(args) === canonicalJson(asked.arguments) ? undefined : asked.arguments,
    remark: ruling?.choice === "approve" ? ruling.text : begun?.remark,
    effect: begun?.effect ?? tool?.effect ?? "read",
    polling: tool?.polling || undefined,
    idempotency_key: idempotency_key ?? begun?.idempotency_key ?? randomUUID(),
    request_id: ruling?.request_id ?? begun?.request_id,
  };
}

/** For a call that is not sent. Both entries are stored together, so that a crash cannot leave what looks like a write with no result. */
export async function answerUnsent(
  call: ToolCall,
  reply: Reply,
  { journal }: ExecutorContext,
): Promise<ToolResult> {
  const result = resultOf(call, reply);
  await journal.append(call, result);
  return result;
}

export function parkForApproval({ use }: OpenCall, { input_schema }: Tool, because: string): Parking {
  return {
    type: "parked",
    kind: "approval",
    call: use,
    reason: `This call needs approval, because ${because}.`,
    input_schema,
  };
}
