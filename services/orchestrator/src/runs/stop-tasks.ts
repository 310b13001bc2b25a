import { readJournal, sendJson, subjects, type Transport, UnreadableError } from "@tercet/bus";
import type { TaskRef } from "@tercet/contracts";
import {
  changesSoFarIn,
  entriesOfTask,
  NO_USAGE,
  ROLE_OF_TASK,
  type Run,
  usageIn,
  workspaceAccessOf,
  writesIn,
} from "@tercet/run";
import { type StoppedTask, tasksWithUnreadJournals } from "../rules/commands/stopping.ts";
import type { Input } from "../rules/decide.ts";

/**
 * Tells the roles to stop a run, and then reads the journals of its open tasks. A worker journals a write before it
 * looks for a stop. So every write is either never made, or found here.
 */
export async function stopTasks(bus: Transport, run: Run): Promise<Input> {
  await publishStop(bus, run.run_id, run.pending_stop?.reason ?? "");
  return {
    type: "stopped",
    tasks: await Promise.all(tasksWithUnreadJournals(run).map((task) => readStoppedTask(bus, run, task))),
  };
}

async function readStoppedTask(
  bus: Transport,
  { run_id, awaited_tasks }: Run,
  task: TaskRef,
): Promise<StoppedTask> {
  const { task_id, attempt_id } = task;
  try {
    const entries = await readJournal(bus, { run_id, role: ROLE_OF_TASK[task.kind], attempt_id });
    const isUncounted = awaited_tasks.some((other) => other.task_id === task_id);
    return {
      task,
      usage: isUncounted ? usageIn(entriesOfTask(entries, task_id)) : NO_USAGE,
      writes: writesIn(entries, attempt_id),
      checkpoint: changesSoFarIn(entries),
    };
  } catch (error) {
    if (error instanceof UnreadableError) return { task, usage: NO_USAGE };
    throw error;
  }
}

async function publishStop(bus: Transport, runId: string, reason: string): Promise<void> {
  await sendJson(bus, subjects.stop(runId), { reason }, { owner: runId });
}

/** Workers keep copies of a run's files until they hear that it has stopped. */
export async function announceEndToWorkers(bus: Transport, run: Run): Promise<void> {
  if (run.ending && !run.pending_stop && workspaceAccessOf(run))
    await publishStop(bus, run.run_id, "The run has ended.");
}
