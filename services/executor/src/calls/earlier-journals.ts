import { readJournal, type Transport } from "@tercet/bus";
import {
  callsIn,
  type EarlierWrite,
  type ExecuteTask,
  type RecordedCall,
  type RecordedWrite,
} from "@tercet/contracts";
import { type KnownWrite, replyOf, writeOf } from "@tercet/run";

/** What the journals of earlier writes know, and the run's log does not. */

async function readCall(
  bus: Transport,
  { run_id, attempt_id, call_id }: RecordedWrite & { run_id: string },
): Promise<RecordedCall | undefined> {
  const entries = await readJournal(bus, { run_id, role: "executor", attempt_id });
  return callsIn(entries).find((call) => call.call_id === call_id);
}

export async function withReply(bus: Transport, write: KnownWrite): Promise<KnownWrite> {
  if (write.reply || write.hidden) return write;
  const call = await readCall(bus, write);
  return { ...write, reply: call && replyOf(call) };
}

/** The task's earlier writes to a tool. The log has a write as it stood when its run was stopped, and its worker may have learned more. */
export async function earlierWritesTo(
  tool: string,
  task: ExecuteTask,
  bus: Transport,
): Promise<EarlierWrite[]> {
  const writes: EarlierWrite[] = [];
  for (const logged of task.earlier_writes.filter((write) => write.tool === tool)) {
    const { run_id, outcome, idempotency_key } = logged;
    const call = run_id && outcome === "unknown" ? await readCall(bus, { ...logged, run_id }) : undefined;
    const latest = call?.idempotency_key === idempotency_key ? writeOf(call, logged.attempt_id) : logged;
    if (latest) writes.push({ ...logged, outcome: latest.outcome });
  }
  return writes;
}
