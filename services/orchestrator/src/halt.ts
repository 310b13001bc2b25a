import { publishStop, readJournal, type Transport, UnreadableError } from "@tercet/bus";
import { entriesOfTask, NO_USAGE, ROLE_OF, type Run, type TaskRef, usageIn } from "@tercet/contracts";
import { writesIn } from "@tercet/run";
import type { Input } from "./rules/decide.ts";
import { openTasks, type StoppedTask } from "./rules/stopping.ts";

/**
 * The stop is stored first, and the journals are read after. A worker records a write first, and looks for a
 * stop after. So every write is either never made or found here.
 */
export async function halt(bus: Transport, run: Run): Promise<Input> {
  await publishStop(bus, run.run_id, run.stop?.reason ?? "");
  return {
    type: "stopped",
    tasks: await Promise.all(openTasks(run).map((task) => readTask(bus, run, task))),
  };
}

async function readTask(bus: Transport, { run_id, awaited }: Run, task: TaskRef): Promise<StoppedTask> {
  const { task_id, attempt_id } = task;
  try {
    const entries = await readJournal(bus, { run_id, role: ROLE_OF[task.kind], attempt_id });
    const isUncounted = awaited.some((other) => other.task_id === task_id);
    return {
      task,
      usage: isUncounted ? usageIn(entriesOfTask(entries, task_id)) : NO_USAGE,
      writes: writesIn(entries, attempt_id),
    };
  } catch (error) {
    if (error instanceof UnreadableError) return { task, usage: NO_USAGE };
    throw error;
  }
}
