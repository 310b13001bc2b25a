import { randomUUID } from "node:crypto";
import { type JsonObject, messageOf, sleep } from "@tercet/base";
import type { Confirm, Confirmation, ToolCall, ToolUse } from "@tercet/contracts";
import { callsIn, confirmingCall, findValueMismatch, testableValuesOf } from "@tercet/run";
import { callToolInSpan, MAX_TRIES } from "../calls/send-call.ts";
import type { ExecutorContext } from "../context.ts";
import type { ToolReply } from "../tools/toolbox.ts";

const RETRY_MS = 250;
const LONGEST_WAIT_MS = 30_000;

/**
 * A write to look for with its tool's `confirm` read. `call_id` names the call that needs the answer. A write
 * with no idempotency key has not been sent yet.
 */
interface WriteToConfirm {
  confirm: Confirm;
  call_id: string;
  write: { arguments: JsonObject; idempotency_key?: string };
}

async function runConfirmingRead(
  { confirm, call_id, write }: WriteToConfirm,
  context: ExecutorContext,
): Promise<Confirmation> {
  const startedAtMs = performance.now();
  const { idempotency_key } = write;
  const { problem, ...readCall } = confirmingCall(confirm, write.arguments);
  const use = { call_id: confirmingCallId({ call_id, idempotency_key }), ...readCall };
  const { ok, text, structured } = problem ? failedReply(problem) : await sendReadWithRetries(use, context);
  const values = ok ? testableValuesOf({ text, structured }) : [];
  const mismatches = values.map((value) => findValueMismatch(confirm.made_if, value));
  const shows_it_was_made = mismatches.includes(undefined);
  // If the read's result could not be checked against `made_if`, the read proves nothing either way.
  const uncheckedMismatch = shows_it_was_made
    ? undefined
    : mismatches.find((mismatch) => mismatch?.unchecked);
  return {
    type: "confirmation",
    call_id,
    ...readCall,
    idempotency_key,
    ok: ok && !uncheckedMismatch,
    text: uncheckedMismatch
      ? `The read's result was held against made_if, and ${uncheckedMismatch.reason}.`
      : text,
    structured,
    shows_it_was_made,
    duration_ms: Math.round(performance.now() - startedAtMs),
  };
}

/** Runs the `confirm` read for a write that has been sent, and journals the result. */
export async function runAndJournalConfirmation(
  writeToConfirm: WriteToConfirm,
  context: ExecutorContext,
): Promise<void> {
  await context.journal.append(await runConfirmingRead(writeToConfirm, context));
}

/**
 * Runs the `confirm` read before a write is sent, and resolves to true if the read shows no write yet. A read
 * that already shows a write, such as last month's refund, cannot prove later that the new write was made.
 */
export async function runConfirmationBeforeWrite(
  confirm: Confirm,
  { call_id, arguments: args }: ToolUse,
  context: ExecutorContext,
): Promise<boolean> {
  const confirmation = await runConfirmingRead({ confirm, call_id, write: { arguments: args } }, context);
  context.journal.stage(confirmation);
  return confirmation.ok && !confirmation.shows_it_was_made;
}

/**
 * Runs the `confirm` read for the latest successful write, as evidence for the critic. The confirmation
 * follows the write's result in the journal, so a resumed attempt can tell that it is missing and run the
 * read then.
 */
export async function runConfirmationOfLatestWrite(context: ExecutorContext): Promise<void> {
  const call = callsIn(context.journal.entries).at(-1);
  const { result, confirmation } = call ?? {};
  if (call?.effect !== "write" || !result?.ok || result.answered_by || result.not_made) return;
  const { entries } = context.journal;
  if (confirmation && entries.indexOf(confirmation) > entries.indexOf(result)) return;
  const { confirm } = context.toolbox.catalogue.tools.find(({ name }) => name === call.tool) ?? {};
  if (confirm) await runAndJournalConfirmation({ confirm, call_id: call.call_id, write: call }, context);
}

export const confirmingCallId = ({
  call_id,
  idempotency_key,
}: Pick<Confirmation, "call_id" | "idempotency_key">) =>
  `${call_id}:${idempotency_key ? "confirm" : "before"}`;

const failedReply = (text: string): ToolReply => ({ ok: false, text });

/**
 * The operator named this read in the config, so the read is sent even if the step itself may not call the
 * tool.
 */
async function sendReadWithRetries(
  use: ToolUse,
  { allTools, origin, signal }: ExecutorContext,
): Promise<ToolReply> {
  const call: ToolCall = { type: "tool_call", ...use, effect: "read", idempotency_key: randomUUID() };
  for (let tries = 1; ; tries++) {
    let reply: ToolReply;
    try {
      const tool = await allTools.waitForTool(use.tool, signal);
      if (tool?.effect !== "read") return failedReply(`There is no tool ${use.tool} that only reads.`);
      reply = await callToolInSpan(allTools, { tool, call }, { origin, signal, maxTotalMs: 0 });
      if (!reply.rate_limit) return reply;
    } catch (error) {
      reply = failedReply(messageOf(error));
    }
    signal.throwIfAborted();
    if (tries === MAX_TRIES) return reply;
    await sleep(Math.min(reply.rate_limit?.retry_after_ms ?? RETRY_MS, LONGEST_WAIT_MS), signal);
  }
}
