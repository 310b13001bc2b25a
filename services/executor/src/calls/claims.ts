import { appendClaim, pause, readClaims, readJournal, type StoredClaim } from "@tercet/bus";
import {
  type ClaimedWrite,
  callsIn,
  type ExecuteTask,
  hashOf,
  type JournalEntry,
  stepIdOfAttempt,
  type ToolCall,
  type ToolUse,
  timeAfter,
} from "@tercet/contracts";
import { type NeededClaim, replyOf, writeOf } from "@tercet/run";
import type { TaskContext } from "@tercet/runtime";

/** The writes that have claimed what a call needs to claim. */
export interface FoundClaims {
  /** The latest first, back to the last one that was made. */
  writes: ClaimedWrite[];
  /** Claims it for a call. Resolves to false if another has claimed it since the look. */
  take(call: ToolCall): Promise<boolean>;
}

export type ClaimFinder = (
  wanted: { call: ToolUse; claim: NeededClaim; task: ExecuteTask },
  context: TaskContext,
) => Promise<FoundClaims>;

/** How long a write that another worker is making is waited for, before it counts as in doubt. */
const PATIENCE_MS = 30_000;
const FIRST_POLL_MS = 25;
const LONGEST_POLL_MS = 2_000;

/** A claim only names a call. Whether that was made is read from its journal, so the two can never disagree. */
export const findClaimsOnBus: ClaimFinder = async ({ call, claim: needed, task }, context) => {
  const { run_id, attempt_id } = task;
  const scope_hash = hashOf(task.scope ?? null);
  const { claims, last_sequence } = await readClaims(context.bus, needed.hash);
  const hasExpired = ({ expires_at }: StoredClaim) =>
    expires_at !== undefined && Date.parse(expires_at) <= context.bus.clock.now();

  const writes: ClaimedWrite[] = [];
  const seen = new Set<string>();
  for (const claim of claims.toReversed()) {
    const name = hashOf([claim.run_id, claim.attempt_id, claim.call_id, claim.idempotency_key]);
    const isIgnored =
      claim.run_id === run_id
        ? needed.ignored_step_ids.includes(stepIdOfAttempt(claim.attempt_id))
        : hasExpired(claim);
    if (isIgnored || seen.has(name)) continue;
    seen.add(name);

    const isOwn = claim.run_id === run_id && claim.attempt_id === attempt_id;
    const entries = isOwn ? context.journal.entries : await readOnceAnswered(claim, context);
    const { idempotency_key, sequence: claim_sequence } = claim;
    // Not even its key, with which a tool would give this run the other's result.
    const hiddenWrite = {
      tool: call.tool,
      arguments: {},
      attempt_id: "",
      call_id: name,
      idempotency_key: name,
      outcome: "succeeded",
      claim_sequence,
    } as const;
    // The key shows that the journal is not that of a later run with the same id.
    if (!entries.some((entry) => entry.type === "tool_call" && entry.idempotency_key === idempotency_key)) {
      if (claim.expires_at && !hasExpired(claim)) writes.push({ ...hiddenWrite, hidden: "no_longer_kept" });
      continue;
    }
    const earlier = isOwn ? undefined : callsIn(entries).find(({ call_id }) => call_id === claim.call_id);
    const write = earlier && writeOf(earlier, claim.attempt_id);
    if (!write) continue;
    writes.push(
      claim.scope_hash === scope_hash
        ? { ...write, run_id: claim.run_id, claim_sequence, reply: replyOf(earlier) }
        : { ...hiddenWrite, hidden: "other_scope" },
    );
    if (write.outcome === "succeeded") break;
  }

  const take = ({ call_id, idempotency_key }: ToolCall) => {
    const expires_at = needed.window && timeAfter(context.bus.clock.timestamp(), needed.window);
    const claim = { run_id, attempt_id, call_id, idempotency_key, scope_hash, expires_at };
    return appendClaim(context.bus, claim, { hash: needed.hash, last_sequence });
  };
  return { writes, take };
};

/** Waits for a call that is being made, since in a moment nobody need be asked whether it was. */
async function readOnceAnswered(claim: StoredClaim, { bus, signal }: TaskContext): Promise<JournalEntry[]> {
  const { run_id, attempt_id, call_id, stored_at_ms } = claim;
  const giveUpAtMs = Math.min(stored_at_ms, bus.clock.now()) + PATIENCE_MS;
  for (let delayMs = FIRST_POLL_MS; ; delayMs = Math.min(2 * delayMs, LONGEST_POLL_MS)) {
    const entries = await readJournal(bus, { run_id, role: "executor", attempt_id });
    if (!isBeingMade(entries, call_id) || bus.clock.now() >= giveUpAtMs) return entries;
    await pause(delayMs, signal);
    signal.throwIfAborted();
  }
}

function isBeingMade(entries: JournalEntry[], callId: string): boolean {
  const call = callsIn(entries).find(({ call_id }) => call_id === callId);
  const lastTry = entries.findLastIndex((entry) => entry.type === "tool_call" && entry.call_id === callId);
  const isParked = entries.slice(lastTry).some(({ type }) => type === "report");
  return call !== undefined && call.sent.length > 0 && !call.result && !isParked;
}
