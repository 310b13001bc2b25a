import { randomUUID } from "node:crypto";
import { pause } from "@tercet/bus";
import {
  type Confirm,
  type Confirmation,
  callsIn,
  type JsonObject,
  messageOf,
  type ToolCall,
  type ToolUse,
} from "@tercet/contracts";
import { confirmingCall, findValueMisfit } from "@tercet/run";
import type { ExecutorContext } from "../context.ts";
import type { ToolReply } from "../tools/toolbox.ts";
import { MAX_TRIES, tracedCall } from "./send-call.ts";

const RETRY_MS = 250;
const LONGEST_WAIT_MS = 30_000;

/** A write, and the call on whose behalf it is looked for. One that has no key is yet to be sent. */
interface Sought {
  confirm: Confirm;
  call_id: string;
  write: { arguments: JsonObject; idempotency_key?: string };
}

async function look({ confirm, call_id, write }: Sought, context: ExecutorContext): Promise<Confirmation> {
  const started = performance.now();
  const { idempotency_key } = write;
  const { problem, ...asked } = confirmingCall(confirm, write.arguments);
  const use = { call_id: confirmingCallId({ call_id, idempotency_key }), ...asked };
  const { ok, text, structured } = problem ? failure(problem) : await read(use, context);
  const values = ok ? [text, structured].filter((value) => value !== undefined) : [];
  const misfits = values.map((value) => findValueMisfit(confirm.made_if, value));
  const shows_it_was_made = misfits.includes(undefined);
  // A read that could not be checked shows no more that the write is absent than that it is there.
  const unchecked = shows_it_was_made ? undefined : misfits.find((misfit) => misfit?.unchecked);
  return {
    type: "confirmation",
    call_id,
    ...asked,
    idempotency_key,
    ok: ok && !unchecked,
    text: unchecked ? `The read's result was held against made_if, and ${unchecked.reason}.` : text,
    structured,
    shows_it_was_made,
    duration_ms: Math.round(performance.now() - started),
  };
}

/** Looks for a write that has been sent, and journals what it finds. */
export async function confirmWrite(sought: Sought, context: ExecutorContext): Promise<void> {
  await context.journal.append(await look(sought, context));
}

/** Looks before a write is sent. A read that already shows one, such as last month's refund, cannot vouch for this one later. */
export async function isAbsentSoFar(
  confirm: Confirm,
  { call_id, arguments: args }: ToolUse,
  context: ExecutorContext,
): Promise<boolean> {
  const found = await look({ confirm, call_id, write: { arguments: args } }, context);
  context.journal.stage(found);
  return found.ok && !found.shows_it_was_made;
}

/** As evidence for the critic. It follows the write's result in the journal, so a resumed attempt makes up for it. */
export async function confirmLatestWrite(context: ExecutorContext): Promise<void> {
  const call = callsIn(context.journal.entries).at(-1);
  const { result, confirmation } = call ?? {};
  if (call?.effect !== "write" || !result?.ok || result.answered_by || result.not_made) return;
  const { entries } = context.journal;
  if (confirmation && entries.indexOf(confirmation) > entries.indexOf(result)) return;
  const { confirm } = context.toolbox.catalogue.tools.find(({ name }) => name === call.tool) ?? {};
  if (confirm) await confirmWrite({ confirm, call_id: call.call_id, write: call }, context);
}

export const confirmingCallId = ({
  call_id,
  idempotency_key,
}: Pick<Confirmation, "call_id" | "idempotency_key">) =>
  `${call_id}:${idempotency_key ? "confirm" : "before"}`;

const failure = (text: string): ToolReply => ({ ok: false, text });

/** The operator named this read, so it does not matter whether the step may call it. */
async function read(use: ToolUse, { allTools, signal }: ExecutorContext): Promise<ToolReply> {
  const call: ToolCall = { type: "tool_call", ...use, effect: "read", idempotency_key: randomUUID() };
  for (let tries = 1; ; tries++) {
    let reply: ToolReply;
    try {
      const tool = await allTools.reach(use.tool, signal);
      if (tool?.effect !== "read") return failure(`There is no tool ${use.tool} that only reads.`);
      reply = await tracedCall(allTools, { tool, call }, { signal, longestMs: 0 });
      if (!reply.rate_limit) return reply;
    } catch (error) {
      reply = failure(messageOf(error));
    }
    signal.throwIfAborted();
    if (tries === MAX_TRIES) return reply;
    await pause(Math.min(reply.rate_limit?.retry_after_ms ?? RETRY_MS, LONGEST_WAIT_MS), signal);
  }
}
