import { randomUUID } from "node:crypto";
import { readJournal } from "@tercet/bus";
import {
  callsIn,
  type ExecuteTask,
  messageOf,
  type RecordedWrite,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolUse,
} from "@tercet/contracts";
import { contentAttributes, inSpan, markFailed } from "@tercet/runtime";
import { clear, unknownOutcome } from "./clearance.ts";
import type { ExecutorContext, Parking } from "./context.ts";
import type { ToolReply } from "./tools/toolbox.ts";

/** For a call that is safe to make again. */
const MAX_TRIES = 3;

/** Gets a call its result, or parks it for a person. A tool's failure is a result like any other. */
export async function settleCall(
  use: ToolUse,
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<ToolResult | Parking> {
  const { journal, toolbox, signal } = context;
  signal.throwIfAborted();
  const calls = callsIn(journal.entries);
  const begun = calls.find(({ call_id }) => call_id === use.call_id);
  // A write that has begun is put to a person whether or not its server is up.
  const needsServer = begun?.effect !== "write" || task.ruling?.choice === "repeat";
  const tool = needsServer ? await toolbox.reach(use.tool, signal) : undefined;
  const clearance = clear(use, { tool, calls, task, catalogue: toolbox.catalogue });
  if (clearance.type === "parked") return clearance;

  const call: ToolCall = {
    type: "tool_call",
    ...use,
    effect: begun?.effect ?? tool?.effect ?? "read",
    idempotency_key: begun?.idempotency_key ?? randomUUID(),
    request_id: clearance.request_id,
  };
  if (clearance.type === "make") return makeCall(clearance.tool, call, context);

  const reply = clearance.type === "recall" ? await recall(clearance.write, task, context) : clearance.reply;
  const result: ToolResult = { type: "tool_result", call_id: use.call_id, ...reply, duration_ms: 0 };
  // Together, so that a crash cannot leave what looks like a write with no result.
  await journal.append(call, result);
  return result;
}

/** The append comes first, and fails for a worker that has been replaced. That is the fence. */
async function makeCall(tool: Tool, call: ToolCall, context: ExecutorContext): Promise<ToolResult | Parking> {
  const isWrite = call.effect === "write";
  // A stopping worker finishes the call in hand, unless another can simply make it again.
  const signal = call.effect === "read" ? context.signal : context.deadline;
  const started = performance.now();
  let reply: ToolReply | undefined;
  for (let tries = 1; !reply; tries++) {
    await context.journal.append(call);
    try {
      reply = await traced(call, () => context.toolbox.call(tool, call, signal));
    } catch (error) {
      if (isWrite) return unknownOutcome(call, signal.aborted ? "its worker had to stop" : messageOf(error));
      context.signal.throwIfAborted();
      if (tries === MAX_TRIES) reply = { ok: false, text: `The tool did not answer: ${messageOf(error)}` };
    }
  }
  const duration_ms = Math.round(performance.now() - started);
  const result: ToolResult = { type: "tool_result", call_id: call.call_id, ...reply, duration_ms };
  await context.journal.append(result);
  return result;
}

function traced(call: ToolCall, make: () => Promise<ToolReply>): Promise<ToolReply> {
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": call.tool,
    "gen_ai.tool.call.id": call.call_id,
    ...contentAttributes(() => ({ "gen_ai.tool.call.arguments": JSON.stringify(call.arguments) })),
  };
  return inSpan({ name: `execute_tool ${call.tool}`, attributes }, async (span) => {
    const reply = await make();
    span.setAttributes(contentAttributes(() => ({ "gen_ai.tool.call.result": reply.text })));
    if (!reply.ok) markFailed(span, "tool_error");
    return reply;
  });
}

async function recall(
  { attempt_id, call_id }: RecordedWrite,
  { run_id }: ExecuteTask,
  { bus }: ExecutorContext,
) {
  const earlier = callsIn(await readJournal(bus, { run_id, role: "executor", attempt_id }));
  const result = earlier.find((call) => call.call_id === call_id)?.result;
  if (!result) throw new Error(`The journal of ${attempt_id} has no result for a write that it made.`);
  return { ok: true, text: result.text, structured: result.structured, answered_by: "record" } as const;
}
