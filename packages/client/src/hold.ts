import {
  ForbiddenError,
  listWorkers,
  openRunIds,
  pause,
  QUEUES,
  readSchedule,
  scan,
  subjects,
  type Transport,
  taskOf,
} from "@tercet/bus";
import { InputError, nextTick, parseTaskId } from "@tercet/contracts";
import { type Sender, sendCommand } from "./commands.ts";
import { RefusedError } from "./errors.ts";
import { liveSchedules } from "./schedules.ts";

const POLL_MS = 100;
const RUNS_AT_ONCE = 16;

/** Resolves to the ids of the runs that are held. If it is cut short, it can be called again. */
export async function holdUnfinishedRuns(sender: Sender, signal: AbortSignal): Promise<string[]> {
  const { bus } = sender;
  await requireOrchestratorsAlone(bus);
  // A queued goal, a queued retry and a missed tick may each have had their run after the backup was taken.
  await waitForMissedTicks(bus, signal);
  await waitForOrchestrators(bus, signal);

  const held = new Set<string>();
  const open = (await openRunIds(bus)).values();
  const holdEach = async () => {
    for (const run_id of open) {
      signal.throwIfAborted();
      await sendCommand(sender, { kind: "hold", run_id }).then(() => held.add(run_id), ignoreEndedRun);
    }
  };
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, holdEach));

  // A decision from before a hold may still be publishing its tasks. A run that is released publishes them again.
  await waitForOrchestrators(bus, signal);
  for await (const task of scan(bus, subjects.executeTasks("*")))
    if (held.has(parseTaskId(taskOf(task))?.run_id ?? "")) await bus.remove(task.subject, task.sequence);
  await requireOrchestratorsAlone(bus);
  return [...held];
}

async function requireOrchestratorsAlone(bus: Transport): Promise<void> {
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
  for (const terms of await liveSchedules(bus)) {
    await waitUntil(signal, async () => {
      const dueAt = nextTick(terms, (await readSchedule(bus, terms.name))?.through ?? now);
      return !dueAt || dueAt > now;
    });
  }
}

/** Until they have dealt with all that is in their queues now. */
async function waitForOrchestrators(bus: Transport, signal: AbortSignal): Promise<void> {
  for (const queue of QUEUES.orchestrator) {
    const { last_sequence } = await bus.stateOf(queue);
    await waitUntil(signal, async () => ((await bus.next(queue, 0))?.sequence ?? Infinity) > last_sequence);
  }
}

async function waitUntil(signal: AbortSignal, isSo: () => Promise<boolean>): Promise<void> {
  while (!(await isSo())) {
    await pause(POLL_MS, signal);
    signal.throwIfAborted();
  }
}
