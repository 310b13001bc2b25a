import { hashOf, sleep, timeAfter } from "@tercet/base";
import { readJournal } from "@tercet/bus";
import type { ClaimedWrite, ExecuteTask, JournalEntry, ToolCall, ToolUse } from "@tercet/contracts";
import { callsIn, type NeededClaim, replyOf, stepIdOfAttempt, writeOf } from "@tercet/run";
import type { TaskContext } from "@tercet/runtime";
import { appendClaim, readClaims, type StoredClaim } from "./claim-store.ts";

/** The earlier writes that hold a claim which a new call also needs. */
export interface FoundClaims {
  /** The latest write comes first. The list goes back as far as the last write that was made. */
  writes: ClaimedWrite[];
  /**
   * Stores the claim for a call. Resolves to false if another call has stored a claim since `writes` was
   * read.
   */
  storeClaimFor(call: ToolCall): Promise<boolean>;
}

export type ClaimReader = (
  query: { call: ToolUse; claim: NeededClaim; task: ExecuteTask },
  context: TaskContext,
) => Promise<FoundClaims>;

/**
 * How long to wait for a write that another worker is making. After this time the write counts as in doubt.
 */
const WAIT_FOR_OTHER_WORKER_MS = 30_000;
const FIRST_POLL_MS = 25;
const LONGEST_POLL_MS = 2_000;

/**
 * A claim only names a call. The call's outcome is read from its journal, so a claim and a journal can never
 * disagree.
 */
export const readClaimsOnBus: ClaimReader = async ({ call, claim: neededClaim, task }, context) => {
  const { run_id, attempt_id } = task;
  const scope_hash = hashOf(task.scope ?? null);
  const { claims, last_sequence } = await readClaims(context.bus, neededClaim.hash);
  const hasExpired = ({ expires_at }: StoredClaim) =>
    expires_at !== undefined && Date.parse(expires_at) <= context.bus.clock.now();

  const writes: ClaimedWrite[] = [];
  const seenClaimHashes = new Set<string>();
  for (const claim of claims.toReversed()) {
    const claimHash = hashOf([claim.run_id, claim.attempt_id, claim.call_id, claim.idempotency_key]);
    const isIgnored =
      claim.run_id === run_id
        ? neededClaim.ignored_step_ids.includes(stepIdOfAttempt(claim.attempt_id))
        : hasExpired(claim);
    if (isIgnored || seenClaimHashes.has(claimHash)) continue;
    seenClaimHashes.add(claimHash);

    const isOwn = claim.run_id === run_id && claim.attempt_id === attempt_id;
    const entries = isOwn ? context.journal.entries : await readJournalOnceCallEnds(claim, context);
    const { idempotency_key, sequence: claim_sequence } = claim;
    // This stands in for a write whose details this run must not see. Even the idempotency key is replaced,
    // because a tool that was sent the real key would give this run the other run's result.
    const hiddenWrite = {
      tool: call.tool,
      arguments: {},
      attempt_id: "",
      call_id: claimHash,
      idempotency_key: claimHash,
      outcome: "succeeded",
      claim_sequence,
    } as const;
    // A claim outlasts the erasure of its run, whose id may then be used again. Only a journal with the claim's
    // idempotency key is the journal that the claim names.
    if (!entries.some((entry) => entry.type === "tool_call" && entry.idempotency_key === idempotency_key)) {
      if (!hasExpired(claim)) writes.push({ ...hiddenWrite, hidden: "no_longer_kept" });
      continue;
    }
    const earlierCall = isOwn ? undefined : callsIn(entries).find(({ call_id }) => call_id === claim.call_id);
    const write = earlierCall && writeOf(earlierCall, claim.attempt_id);
    if (!write) continue;
    writes.push(
      claim.scope_hash === scope_hash
        ? { ...write, run_id: claim.run_id, claim_sequence, reply: replyOf(earlierCall) }
        : { ...hiddenWrite, hidden: "other_scope" },
    );
    if (write.outcome === "succeeded") break;
  }

  const storeClaimFor = ({ call_id, idempotency_key }: ToolCall) => {
    const expires_at = neededClaim.window && timeAfter(context.bus.clock.timestamp(), neededClaim.window);
    const claim = { run_id, attempt_id, call_id, idempotency_key, scope_hash, expires_at };
    return appendClaim(context.bus, claim, { hash: neededClaim.hash, last_sequence });
  };
  return { writes, storeClaimFor };
};

/**
 * Reads the journal that a claim names. If the call is still being made, this waits for its result, which
 * spares asking a person whether the write happened.
 */
async function readJournalOnceCallEnds(
  claim: StoredClaim,
  { bus, signal }: TaskContext,
): Promise<JournalEntry[]> {
  const { run_id, attempt_id, call_id, stored_at_ms } = claim;
  const giveUpAtMs = Math.min(stored_at_ms, bus.clock.now()) + WAIT_FOR_OTHER_WORKER_MS;
  for (let delayMs = FIRST_POLL_MS; ; delayMs = Math.min(2 * delayMs, LONGEST_POLL_MS)) {
    const entries = await readJournal(bus, { run_id, role: "executor", attempt_id });
    if (!isBeingMade(entries, call_id) || bus.clock.now() >= giveUpAtMs) return entries;
    await sleep(delayMs, signal);
    signal.throwIfAborted();
  }
}

function isBeingMade(entries: JournalEntry[], callId: string): boolean {
  const call = callsIn(entries).find(({ call_id }) => call_id === callId);
  const lastSending = entries.findLastIndex(
    (entry) => (entry.type === "tool_call" || entry.type === "answer_to_server") && entry.call_id === callId,
  );
  const isParked = entries.slice(lastSending).some(({ type }) => type === "report");
  return call !== undefined && call.sent.length > 0 && !call.result && !isParked;
}
