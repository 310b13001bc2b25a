import { LeaveForPeerError, type Peers, type QueuedMessage, readJournal, type Transport } from "@tercet/bus";
import { ElicitationChoice, type ExecuteTask } from "@tercet/contracts";
import { findUnansweredRound } from "@tercet/run";
import { isCallHeldHere } from "../mcp/held-calls.ts";

/**
 * Only the executor that holds a call open can give its server a person's answer. This throws to leave the task to that
 * executor for as long as it is up, and resolves to whether this executor is the one.
 */
export async function leaveForHolderOfCall(
  { task: { run_id, attempt_id, ruling }, message }: { task: ExecuteTask; message: QueuedMessage },
  { bus, peers }: { bus: Transport; peers: Peers },
): Promise<boolean> {
  if (!ruling || !ElicitationChoice.safeParse(ruling.choice).success) return false;
  const entries = await readJournal(bus, { run_id, role: "executor", attempt_id });
  const round = findUnansweredRound(entries, ruling.call.call_id)?.round;
  if (round?.delivery.type !== "held_call") return false;
  if (isCallHeldHere(round.delivery.held_call_id)) return true;
  const holder = entries.slice(0, entries.indexOf(round)).findLast((entry) => entry.type === "claim")?.worker;
  if ((await peers.list()).some(({ worker }) => worker === holder))
    throw new LeaveForPeerError(`the executor ${holder} holds the call that this task answers`, message);
  return false;
}
