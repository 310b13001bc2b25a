import { hashOf } from "@tercet/base";
import type {
  ClaimedWrite,
  EarlierWrite,
  ExecuteTask,
  JournalEntry,
  RecordedWrite,
  ToolUse,
} from "@tercet/contracts";
import { callsIn } from "../journal/calls.ts";
import { replyOf, withoutResolvedDoubts, writeOf } from "./journal-writes.ts";

/** An earlier write, from whichever record knows of it. */
export interface KnownWrite
  extends RecordedWrite,
    Partial<Pick<ClaimedWrite, "claim_sequence" | "reply" | "hidden">> {
  run_id: string;
  /** `lost_history` is this very call, as the run may have made it after the backup from which it was restored. */
  belongs_to: EarlierWrite["belongs_to"] | "this_attempt" | "this_call" | "lost_history";
  /** It was in doubt, and a `confirm` of this attempt has found it made. */
  was_confirmed?: boolean;
}

/** The three records of writes. */
export interface WriteHistory {
  /** From the run's log. */
  task: Pick<
    ExecuteTask,
    | "run_id"
    | "attempt_id"
    | "earlier_writes"
    | "identical_step_ids"
    | "denied_calls"
    | "may_have_lost_writes"
  >;
  /** This attempt's journal. */
  entries: readonly JournalEntry[];
  /** From the bus: what has claimed this call's identity or arguments. */
  claimed: ClaimedWrite[];
}

export const addressOf = ({ run_id, attempt_id, call_id }: KnownWrite) =>
  `${run_id} ${attempt_id} ${call_id}`;

/** Every earlier write to the call's tool, the latest first. */
export function knownWrites(call: ToolUse, { task, entries, claimed }: WriteHistory): KnownWrite[] {
  const { run_id, attempt_id } = task;
  const known = new Map<string, KnownWrite>();
  const add = (write: KnownWrite) => write.tool === call.tool && known.set(addressOf(write), write);

  for (const write of task.earlier_writes) add({ ...write, run_id: write.run_id ?? run_id });
  for (const write of claimed.toReversed()) {
    const found: KnownWrite = { ...write, run_id: write.run_id ?? "", belongs_to: "other_work" };
    // The run's log knows whose work the write was, and the claim's journal has the more recent outcome.
    const { belongs_to, idempotency_key } = known.get(addressOf(found)) ?? found;
    add({ ...found, belongs_to, idempotency_key });
  }
  for (const own of callsIn(entries)) {
    const write = writeOf(own, attempt_id);
    const belongs_to = own.call_id === call.call_id ? "this_call" : "this_attempt";
    if (write) add({ ...write, run_id, belongs_to, reply: replyOf(own) });
  }
  if (task.may_have_lost_writes && !known.has(`${run_id} ${attempt_id} ${call.call_id}`)) {
    const idempotency_key = hashOf([run_id, attempt_id, call]).slice(0, 32);
    add({
      ...call,
      run_id,
      attempt_id,
      idempotency_key,
      outcome: "unknown",
      was_absent_before: true,
      belongs_to: "lost_history",
    });
  }

  const confirmed = new Set(
    entries.flatMap((entry) =>
      entry.type === "confirmation" && entry.shows_it_was_made ? [entry.idempotency_key] : [],
    ),
  );
  return withoutResolvedDoubts([...known.values()], (write) => write)
    .map(
      (write): KnownWrite =>
        write.outcome === "unknown" && confirmed.has(write.idempotency_key)
          ? { ...write, outcome: "succeeded", was_confirmed: true }
          : write,
    )
    .reverse();
}
