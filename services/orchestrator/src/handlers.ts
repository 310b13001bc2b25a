import {
  acceptHandovers,
  openMessage,
  type StoredMessage,
  subjects,
  taskIdOfMessage,
  UnreadableError,
} from "@tercet/bus";
import type { OrchestratorConfig } from "@tercet/config";
import { Report, Role } from "@tercet/contracts";
import { faultReportForDeadLetter } from "@tercet/run";
import type { Handlers, ServiceContext } from "@tercet/runtime";
import { eraseIfStartedTooLate } from "./erasure/erase-command.ts";
import { probeIsErased, removeLateRecords } from "./erasure/eraser.ts";
import { runIdOfMessage } from "./erasure/owner-of-message.ts";
import { onLearningMessage } from "./memory/learning.ts";
import { onCommand, onCommandDeadLetter } from "./messages/commands.ts";
import { withFatalMessageGuard } from "./messages/fatal-messages.ts";
import { type OrchestratorDeps, onGoal, onGoalDeadLetter } from "./messages/goals.ts";
import type { Runs } from "./runs/runs.ts";
import { ScheduleWatcher } from "./schedules/schedule-watcher.ts";
import type { ServedTriggers } from "./triggers/served-triggers.ts";
import { onTriggerEvent } from "./triggers/trigger-events.ts";
import { deliverNotice } from "./webhooks/deliver.ts";

type HandlerDeps = Pick<OrchestratorDeps, "otherConfigs"> &
  Partial<Pick<OrchestratorDeps, "scheduleWatcher" | "memory">> & { runs: Runs; triggers?: ServedTriggers };

/** Turns each message into an input for a run. Who sent it is read from its subject, never its body. */
export function createHandlers(
  context: ServiceContext,
  config: Omit<OrchestratorConfig, "retentionMs" | "schedules" | "triggers">,
  { runs, otherConfigs, scheduleWatcher = new ScheduleWatcher(context), memory, triggers }: HandlerDeps,
): Handlers {
  const { bus } = context;
  const { webhooks } = config;
  const deps = {
    bus,
    runs,
    policy: config,
    otherConfigs,
    scheduleWatcher,
    memory,
    triggers,
    signal: context.signal,
  };

  async function onReport(message: StoredMessage): Promise<void> {
    const role = Role.safeParse(message.subject.slice(subjects.reports("*").length - 1)).data;
    if (!role) throw new UnreadableError(`${message.subject} is no role's subject.`);
    try {
      const report = await openMessage(bus, message, Report);
      const run = await runs.apply(report.run_id, { type: "report", role, report });
      if (!run) throw new UnreadableError(`There is no run ${report.run_id}.`);
    } catch (error) {
      // A dead letter would keep what was to be erased.
      const runId = error instanceof UnreadableError && runIdOfMessage(message);
      if (!runId || !(await probeIsErased(bus, runId))) throw error;
      await removeLateRecords(bus, runId, { wasHeardFrom: true });
    }
  }

  async function onReportDeadLetter(message: StoredMessage, reason: string): Promise<void> {
    const fault = faultReportForDeadLetter(taskIdOfMessage(message), reason);
    if (fault && message.subject === subjects.reports(fault.role))
      await runs.apply(fault.report.run_id, { type: "report", ...fault });
  }

  const byQueue: Handlers = {
    [subjects.goals]: {
      handle: (message) => onGoal(message, deps).finally(() => eraseIfStartedTooLate(message, deps)),
      onDeadLetter: (message, reason) => onGoalDeadLetter(message, reason, deps),
    },
    [subjects.reports("*")]: { handle: onReport, onDeadLetter: onReportDeadLetter },
    [subjects.command("*", "*")]: {
      handle: (message) => onCommand(message, deps),
      onDeadLetter: (message, reason) => onCommandDeadLetter(message, reason, deps),
    },
    ...(webhooks.size > 0 && {
      [subjects.notices("*")]: {
        handle: (message) => deliverNotice(message, { webhooks, otherConfigs }, context),
      },
    }),
    ...(triggers && {
      [subjects.triggerEvent("*", "*")]: { handle: (message) => onTriggerEvent(message, triggers, deps) },
    }),
    [subjects.learning("*")]: { handle: (message) => onLearningMessage(message, context) },
  };
  return withFatalMessageGuard(byQueue, context);
}

/** A report that is handed to this orchestrator has the same handler as one from the queue. */
export async function serveHandovers(handlers: Handlers, context: ServiceContext): Promise<void> {
  const handler = handlers[subjects.reports("*")];
  if (handler) await acceptHandovers(context.bus, { ...context, handle: handler.handle });
}
