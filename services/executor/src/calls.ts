import { randomUUID } from "node:crypto";
import { ignoreBusError, pause, readJournal, withinTime } from "@tercet/bus";
import {
  callsIn,
  type ExecuteTask,
  messageOf,
  millisecondsIn,
  outlastsAttempt,
  type RecordedWrite,
  type Tool,
  type ToolCall,
  type ToolResult,
  type ToolUse,
} from "@tercet/contracts";
import { contentAttributes, inSpan, markFailed } from "@tercet/runtime";
import { clear, findWriteInDoubt, type Reply, unknownOutcome } from "./clearance.ts";
import type { ExecutorContext, Parking } from "./context.ts";
import type { ToolReply } from "./tools/toolbox.ts";

/** For a call that is safe to make again. */
const MAX_TRIES = 3;
const STOP_RETRY_MS = 200;

/** Gets a call its result, or parks it for a person. A tool's failure is a result like any other. */
export async function settleCall(
  asked: ToolUse,
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<ToolResult | Parking> {
  const { journal, toolbox, meter, signal } = context;
  signal.throwIfAborted();
  const calls = callsIn(journal.entries);
  const begun = calls.find(({ call_id }) => call_id === asked.call_id);
  // A write that has begun is put to a person, whatever has been spent and whether or not its server is up.
  const inDoubt = begun?.effect === "write";
  const timeLimitMs = inDoubt ? Infinity : meter.admit();
  const tool =
    !inDoubt || task.ruling?.choice === "repeat" ? await toolbox.reach(asked.tool, signal) : undefined;
  const clearance = clear(asked, { tool, calls, task, catalogue: toolbox.catalogue });
  if (clearance.type === "parked") return clearance;

  const { ruling } = clearance;
  const call: ToolCall = {
    type: "tool_call",
    ...asked,
    arguments: ruling?.arguments ?? begun?.arguments ?? asked.arguments,
    edited_from: ruling?.arguments ? asked.arguments : begun?.edited_from,
    remark: ruling?.choice === "approve" ? ruling.text : begun?.remark,
    effect: begun?.effect ?? tool?.effect ?? "read",
    polling: tool?.polling || undefined,
    idempotency_key:
      begun?.idempotency_key ??
      (ruling && ruling.choice !== "deny"
        ? findWriteInDoubt(ruling.call, task)?.idempotency_key
        : undefined) ??
      randomUUID(),
    request_id: ruling?.request_id ?? begun?.request_id,
  };
  if (clearance.type === "make") return makeCall({ tool: clearance.tool, call, task, timeLimitMs }, context);

  const reply = clearance.type === "recall" ? await recall(clearance.write, task, context) : clearance.reply;
  const result = resultOf(call, reply, 0);
  // Together, so that a crash cannot leave what looks like a write with no result.
  await journal.append(call, result);
  return result;
}

/** Records a read that the service answers itself. */
export async function answerCall(
  use: ToolUse,
  reply: Reply,
  { journal }: ExecutorContext,
): Promise<ToolResult> {
  const call: ToolCall = { type: "tool_call", ...use, effect: "read", idempotency_key: randomUUID() };
  const result = resultOf(call, reply, 0);
  await journal.append(call, result);
  return result;
}

interface Cleared {
  tool: Tool;
  call: ToolCall;
  task: ExecuteTask;
  timeLimitMs: number;
}

const NOT_MADE = {
  ok: false,
  text: "The call was not made, because its worker had to stop.",
  answered_by: "service",
} as const;
const CUT_OFF = { ok: false, text: "The call was cut off by a time limit." };

/**
 * The append comes first, and fails for a worker that has been replaced. That is the fence. It also comes before
 * the look for a stop, so either this worker sees the stop or the orchestrator sees the call.
 */
async function makeCall(
  { tool, call, task, timeLimitMs }: Cleared,
  context: ExecutorContext,
): Promise<ToolResult | Parking> {
  const { journal, toolbox, signal, deadline } = context;
  const started = performance.now();
  const elapsedMs = () => Math.round(performance.now() - started);
  const longestMs = millisecondsIn(task.bounds.max_attempt_time);
  const make = (until: AbortSignal) =>
    traced(call, () => toolbox.call(tool, call, { signal: until, longestMs }));
  const finish = async (reply: Reply, durationMs = elapsedMs()) => {
    const result = resultOf(call, reply, durationMs);
    await journal.append(result);
    return result;
  };

  for (let tries = 1; ; tries++) {
    await journal.append(call);
    if (outlastsAttempt(call) && (await isStopped(task.run_id, context))) return finish(NOT_MADE);
    // A change in hand outlasts a time limit and a shutdown, since cutting it short would leave it in doubt.
    const making = outlastsAttempt(call)
      ? make(deadline)
      : withinTime(timeLimitMs - elapsedMs(), signal, make);
    const reply = await making.catch((error: unknown) => ({ failure: messageOf(error) }));
    if (reply === "cut_off") return finish(CUT_OFF, timeLimitMs);
    if (!("failure" in reply)) return finish(reply, reply.duration_ms);
    if (call.effect === "write")
      return unknownOutcome(call, deadline.aborted ? "its worker had to stop" : reply.failure);
    signal.throwIfAborted();
    if (tries === MAX_TRIES) return finish({ ok: false, text: `The tool did not answer: ${reply.failure}` });
  }
}

/** Waits out an outage, because giving up here would leave a write in doubt that was never made. */
async function isStopped(runId: string, { stops, journal, deadline }: ExecutorContext): Promise<boolean> {
  while (!deadline.aborted) {
    const stopped = await stops.check(runId).catch(ignoreBusError);
    if (stopped !== undefined) return stopped;
    await pause(STOP_RETRY_MS, deadline);
    // The task may have gone to another worker meanwhile, so the fence is passed again.
    await journal.append({ type: "backoff", reason: "NATS did not answer." });
  }
  return true;
}

function resultOf(call: ToolCall, reply: Reply, duration_ms: number): ToolResult {
  return { type: "tool_result", call_id: call.call_id, note: noteOn(call), ...reply, duration_ms };
}

function noteOn({ arguments: args, edited_from, remark }: ToolCall): string | undefined {
  if (!edited_from && !remark) return undefined;
  const change = edited_from ? ` with other arguments, and these are what ran: ${JSON.stringify(args)}` : "";
  return `A person approved this call${change}.${remark ? ` They said: ${remark}` : ""}`;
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

async function recall(write: RecordedWrite, task: ExecuteTask, { bus }: ExecutorContext): Promise<Reply> {
  const { run_id = task.run_id, attempt_id, call_id } = write;
  const earlier = callsIn(await readJournal(bus, { run_id, role: "executor", attempt_id }));
  // The journal of a retried run goes when that run's retention is over.
  const { text, structured, note }: Omit<Reply, "ok"> = earlier.find((call) => call.call_id === call_id)
    ?.result ?? { text: "Its result is no longer kept." };
  return { ok: true, text, structured, note, answered_by: "record" };
}
