import { open, type StoredMessage, subjects, taskOf, UnreadableError } from "@tercet/bus";
import { lastResortReport, Report, Role } from "@tercet/contracts";
import type { Handlers, OrchestratorConfig, ServiceContext } from "@tercet/runtime";
import { onCommandBuried } from "./buried-ticks.ts";
import { onCommand } from "./commands.ts";
import { settingAsideFatalMessages } from "./fatal-messages.ts";
import { type Desk, onGoal, onGoalBuried } from "./goals.ts";
import { learn } from "./memory/learning.ts";
import { Runs } from "./runs.ts";
import { Timetable } from "./schedules/timetable.ts";
import { deliverNotice } from "./webhooks.ts";

type HandlerDeps = Pick<Desk, "otherConfigs"> & Partial<Pick<Desk, "timetable" | "memory">>;

/** Turns each message into an input for a run. Who sent it is read from its subject, never its body. */
export function handlers(
  context: ServiceContext,
  config: Omit<OrchestratorConfig, "retentionMs" | "schedules">,
  { otherConfigs, timetable = new Timetable(context), memory }: HandlerDeps,
): Handlers {
  const { bus } = context;
  const { webhooks } = config;
  const runs = new Runs(context, webhooks, otherConfigs);
  const desk = { bus, runs, terms: config, otherConfigs, timetable, memory, signal: context.signal };

  async function onReport(message: StoredMessage): Promise<void> {
    const role = Role.safeParse(message.subject.slice(subjects.reports("*").length - 1)).data;
    if (!role) throw new UnreadableError(`${message.subject} is no role's subject.`);
    const report = await open(bus, message, Report);
    const run = await runs.apply(report.run_id, { type: "report", role, report });
    if (!run) throw new UnreadableError(`There is no run ${report.run_id}.`);
  }

  async function onReportBuried(message: StoredMessage, reason: string): Promise<void> {
    const fault = lastResortReport(taskOf(message), reason);
    if (fault && message.subject === subjects.reports(fault.role))
      await runs.apply(fault.report.run_id, { type: "report", ...fault });
  }

  const byQueue: Handlers = {
    [subjects.goals]: {
      handle: (message) => onGoal(message, desk),
      onBurial: (message, reason) => onGoalBuried(message, reason, desk),
    },
    [subjects.reports("*")]: { handle: onReport, onBurial: onReportBuried },
    [subjects.command("*", "*")]: {
      handle: (message) => onCommand(message, desk),
      onBurial: (message, reason) => onCommandBuried(message, reason, desk),
    },
    ...(webhooks.size > 0 && {
      [subjects.notices("*")]: {
        handle: (message) => deliverNotice(message, { webhooks, otherConfigs }, context),
      },
    }),
    [subjects.learning("*")]: { handle: (message) => learn(message, context) },
  };
  return settingAsideFatalMessages(byQueue, context);
}
