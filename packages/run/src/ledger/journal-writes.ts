import type { JournalEntry, RecordedWrite, WriteReply } from "@tercet/contracts";
import { callsIn, hasLastingEffect, type RecordedCall } from "../journal/calls.ts";

/** A write is in doubt from the moment that it is journaled. An error ends no doubt, since a tool can fail after its effect. */
export function isInDoubt(call: RecordedCall): boolean {
  if (call.sent.length === 0 || wasMade(call)) return false;
  return call.effect === "write" || (call.effect === "idempotent" && !call.result);
}

const wasMade = ({ result }: RecordedCall) => result?.ok === true && !result.not_made;

/** The write that a call made, may have made, or was given credit for. A result from the record adds none. */
export function writeOf(call: RecordedCall, attempt_id: string): RecordedWrite | undefined {
  const isMade = wasMade(call) && hasLastingEffect(call) && call.result?.answered_by !== "record";
  const source = isMade ? call : isInDoubt(call) && call.sent.at(-1);
  if (!source) return undefined;
  const { call_id, idempotency_key, tool, arguments: args, edited_from, was_absent_before } = source;
  return {
    attempt_id,
    call_id,
    idempotency_key,
    tool,
    arguments: args,
    edited_from,
    was_absent_before,
    outcome: isMade ? "succeeded" : "unknown",
  };
}

export function writesIn(entries: readonly JournalEntry[], attemptId: string): RecordedWrite[] {
  return callsIn(entries).flatMap((call) => writeOf(call, attemptId) ?? []);
}

export function replyOf({ result, failed_try }: RecordedCall): WriteReply | undefined {
  if (result) return { text: result.text, structured: result.structured, note: result.note };
  return failed_try && { text: failed_try.text };
}

/** Leaves out each write in doubt that a later record, with the same key, shows to have been made. */
export function withoutResolvedDoubts<Item>(items: Item[], writeIn: (item: Item) => RecordedWrite): Item[] {
  const made = new Set(
    items.map(writeIn).flatMap((write) => (write.outcome === "succeeded" ? [write.idempotency_key] : [])),
  );
  return items.filter(
    (item) => writeIn(item).outcome === "succeeded" || !made.has(writeIn(item).idempotency_key),
  );
}
