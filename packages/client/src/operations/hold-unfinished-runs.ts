import { InputError, sleep } from "@tercet/base";
import {
  ForbiddenError,
  listUnfinishedRunIds,
  listWorkers,
  QUEUES,
  readSchedule,
  scanMessages,
  subjects,
  type Transport,
  taskIdOfMessage,
} from "@tercet/bus";
import { nextTick } from "@tercet/config";
import { parseTaskId } from "@tercet/run";
import { type CommandSender, sendCommand } from "../commands/send-command.ts";
import { RefusedError } from "../errors.ts";
import { listAnnouncedSchedules } from "./schedules.ts";

const POLL_MS = 100;
const RUNS_AT_ONCE = 16;

/** Resolves to the ids of the runs that are held. If this function is interrupted, it is safe to call it again. */
export async function holdUnfinishedRuns(sender: CommandSender, signal: AbortSignal): Promise<string[]> {
  const { bus } = sender;
  await requireOrchestratorAndNoExecutor(bus);
  // A queued goal, event or retry, or a missed tick, may already have been run after the backup was taken. Their runs
  // must start now, so that those runs are held too.
  await waitForMissedTicks(bus, signal);
  await waitForOrchestrators(bus, signal);

  const heldRunIds = new Set<string>();
  const remainingRunIds = (await listUnfinishedRunIds(bus)).values();
  const sendRemainingHolds = async () => {
    for (const run_id of remainingRunIds) {
      signal.throwIfAborted();
      await sendCommand(sender, { kind: "hold", run_id }).then(() => heldRunIds.add(run_id), ignoreEndedRun);
    }
  };
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, sendRemainingHolds));

  // An orchestrator may still be publishing tasks that it decided on before the hold, so wait before removing the
  // tasks. Removing them loses nothing, because a run publishes its tasks again when it is released.
  await waitForOrchestrators(bus, signal);
  for await (const task of scanMessages(bus, subjects.executeTasks("*")))
    if (heldRunIds.has(parseTaskId(taskIdOfMessage(task))?.run_id ?? ""))
      await bus.remove(task.subject, task.sequence);
  await requireOrchestratorAndNoExecutor(bus);
  return [...heldRunIds];
}

async function requireOrchestratorAndNoExecutor(bus: Transport): Promise<void> {
  const services = (await listWorkers(bus)).map(({ service }) => service);
  if (services.includes("executor"))
    throw new InputError(
      "An executor is running, and may be repeating writes. Stop every executor, and run tercet hold again. One that was killed is listed for 15 s more.",
    );
  if (!services.includes("orchestrator"))
    throw new InputError("No orchestrator is running. Start one, and no executor: tercet serve orchestrator");
}

function ignoreEndedRun(error: unknown): void {
  if (error instanceof ForbiddenError)
    throw new ForbiddenError("This identity may not hold runs. Set NATS_NKEY to the admin's key.");
  if (!(error instanceof RefusedError)) throw error;
}

async function waitForMissedTicks(bus: Transport, signal: AbortSignal): Promise<void> {
  const now = bus.clock.timestamp();
  for (const settings of await listAnnouncedSchedules(bus)) {
    await waitUntil(signal, async () => {
      const dueAt = nextTick(settings, (await readSchedule(bus, settings.name))?.through ?? now);
      return !dueAt || dueAt > now;
    });
  }
}

/** Waits until the orchestrators have handled every message that is in their queues now. */
async function waitForOrchestrators(bus: Transport, signal: AbortSignal): Promise<void> {
  for (const queue of [...QUEUES.orchestrator, subjects.triggerEvent("goal", "*")]) {
    const { last_sequence } = await bus.readStreamState(queue);
    await waitUntil(
      signal,
      async () => ((await bus.readNext(queue, 0))?.sequence ?? Infinity) > last_sequence,
    );
  }
}

async function waitUntil(signal: AbortSignal, checkCondition: () => Promise<boolean>): Promise<void> {
  while (!(await checkCondition())) {
    await sleep(POLL_MS, signal);
    signal.throwIfAborted();
  }
}
