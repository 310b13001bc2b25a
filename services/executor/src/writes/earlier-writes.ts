import { checkStoredValue, valueOrThrow } from "@tercet/base";
import { readJournal, type Transport } from "@tercet/bus";
import { EarlierWrite, type ExecuteTask, type RecordedWrite } from "@tercet/contracts";
import { callsIn, type KnownWrite, type RecordedCall, replyOf, writeOf } from "@tercet/run";

// The run's log has only a summary of each earlier write. These functions read the rest from the write's
// journal.

async function readCall(
  bus: Transport,
  { run_id, attempt_id, call_id }: RecordedWrite & { run_id: string },
): Promise<RecordedCall | undefined> {
  const entries = await readJournal(bus, { run_id, role: "executor", attempt_id });
  return callsIn(entries).find((call) => call.call_id === call_id);
}

export async function loadReplyOf(bus: Transport, write: KnownWrite): Promise<KnownWrite> {
  if (write.reply || write.hidden) return write;
  const call = await readCall(bus, write);
  return { ...write, reply: call && replyOf(call) };
}

/**
 * Loads the task's earlier writes to one tool. The log shows a write as it stood when its run was stopped.
 * The worker may have learned the outcome after that, so an unknown outcome is looked up in the journal.
 */
export async function loadEarlierWritesTo(
  tool: string,
  task: ExecuteTask,
  bus: Transport,
): Promise<EarlierWrite[]> {
  const writes: EarlierWrite[] = [];
  for (const loggedWrite of task.earlier_writes.filter((write) => write.tool === tool)) {
    const { run_id, outcome, idempotency_key } = loggedWrite;
    const call =
      run_id && outcome === "unknown" ? await readCall(bus, { ...loggedWrite, run_id }) : undefined;
    const latestWrite =
      call?.idempotency_key === idempotency_key ? writeOf(call, loggedWrite.attempt_id) : loggedWrite;
    if (latestWrite) writes.push({ ...loggedWrite, outcome: latestWrite.outcome });
  }
  return writes;
}

/** Throws if the writes that were stored apart could not be read, because no write may be decided without them. */
export function withAllEarlierWrites({ settled_writes = [], ...task }: ExecuteTask): ExecuteTask {
  const settled = valueOrThrow(
    checkStoredValue(EarlierWrite.array(), settled_writes),
    "The list of the run's earlier writes",
  );
  return { ...task, earlier_writes: [...settled, ...task.earlier_writes] };
}
