import { deliverReport, openMessage, type QueuedMessage, taskIdOfMessage } from "@tercet/bus";
import type { Task } from "@tercet/contracts";
import { faultReportForDeadLetter } from "@tercet/run";
import type { RoleHandler, ServiceContext } from "../lifecycle/service.ts";
import { inRunTrace, parseTraceparent } from "../telemetry/spans.ts";
import { claimAndWork } from "./claim-and-work.ts";
import { Quarantine } from "./quarantine.ts";
import type { RoleDefinition } from "./role.ts";
import { TaskOutputs } from "./task-outputs.ts";
import { type TaskSlot, WaitingRoom } from "./waiting-room.ts";

/** What the planner, executor and critic all do with a task: claim, perform, record, report. */
export function taskHandler<T extends Task>(
  definition: RoleDefinition<T>,
  service: ServiceContext,
): RoleHandler {
  const { bus } = service;
  const { role } = definition;
  const quarantine = new Quarantine();
  const waitingRoom = new WaitingRoom(service);
  const outputs = new TaskOutputs(role);
  const perform: RoleDefinition<T>["perform"] = (task, context) =>
    outputs.withWholeTask(task, context, (whole) => definition.perform(whole, context));

  async function reportDeadLetter(message: QueuedMessage, reason: string): Promise<void> {
    const fault = faultReportForDeadLetter(taskIdOfMessage(message), reason);
    if (fault) await deliverReport(bus, fault.report, { role, task: message });
  }

  async function handle(message: QueuedMessage): Promise<void> {
    const slot = await waitingRoom.enter(message);
    await handleInSlot(message, slot).finally(slot.release);
  }

  async function handleInSlot(message: QueuedMessage, slot: TaskSlot): Promise<void> {
    const takenAt = performance.now();
    const task = await openMessage(bus, message, definition.schema);
    await definition.beforeClaim?.(task, message);
    const { run_id, task_id } = task;
    const parent = parseTraceparent(message.headers.traceparent);
    const log = service.log.child({ run_id, trace_id: parent?.trace_id, task_id });
    const report = await inRunTrace(message, run_id, () =>
      claimAndWork({ ...definition, perform, task, message, slot }, { ...service, log }, quarantine),
    );
    if (!report) return log.debug("a later copy of this task's message has claimed it");
    slot.release();
    const route = await deliverReport(bus, report, { role, task: message });
    service.metrics.recordReport(report.outcome.type, performance.now() - takenAt);
    log.info({ outcome: report.outcome.type, route }, "reported");
  }

  return {
    handle,
    onDeadLetter: reportDeadLetter,
    capacity: waitingRoom.capacity,
    countHeldUp: () => waitingRoom.countHeldUp() + outputs.countHeldUp(),
  };
}
