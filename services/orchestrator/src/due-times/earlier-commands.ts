import { isJsonObject, tryParseJson } from "@tercet/base";
import {
  loadRun,
  queuesOfCommand,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
} from "@tercet/bus";

const QUEUES = [subjects.command("answer", "*"), ...queuesOfCommand("signal"), ...queuesOfCommand("tell")];
/** Commands are taken in order, so few that are older than a tick are still queued when the tick is taken. */
const COMMANDS_SEARCHED = 500;

/**
 * Whether an answer, a signal or a message that was stored before a run's tick may still be queued for that run. A
 * command to another run does not count, or one that is stuck would stop every run's clock.
 */
export async function probeEarlierCommandIsQueued(
  bus: Transport,
  runId: string,
  tick: StoredMessage,
): Promise<boolean> {
  const addressees = new Set<unknown>();
  let searched = 0;
  for (const queue of QUEUES) {
    for await (const { sequence, body } of scanMessages(bus, queue)) {
      if (sequence > tick.sequence) break;
      const command = tryParseJson(Buffer.from(body).toString());
      // A large command is in a blob, whose name begins with the run's id.
      if (isJsonObject(command)) addressees.add(command.run_id ?? String(command.blob).split("/")[0]);
      if (addressees.has(runId) || ++searched > COMMANDS_SEARCHED) return true;
    }
  }
  if (addressees.size === 0) return false;
  for (
    let { run } = await loadRun(bus, runId);
    run?.previous_run;
    { run } = await loadRun(bus, run.previous_run.run_id)
  )
    if (addressees.has(run.previous_run.run_id)) return true;
  return false;
}
