import { bury, lastToken, open, type StoredMessage, subjects, taskOf, UnreadableError } from "@tercet/bus";
import { Answer, type Blueprint, lastResortReport, Report, Role } from "@tercet/contracts";
import type { Handlers, ServiceContext } from "@tercet/runtime";
import { conflictWith, type Intake, takeIn } from "./intake.ts";
import { Runs } from "./runs.ts";

/** Turns each message into an input for a run. Who sent it is read from its subject, never its body. */
export function handlers(context: ServiceContext, blueprints: Map<string, Blueprint>): Handlers {
  const { bus } = context;
  const runs = new Runs(context);

  async function onGoal(message: StoredMessage): Promise<void> {
    const begin = async ({ start, refusal }: Intake) => {
      if (refusal)
        await bury(bus, message, { service: "orchestrator", reason: refusal, run_id: start.run_id });
      return runs.apply(start.run_id, { type: "goal", start, refusal });
    };
    const intake = takeIn(message, blueprints);
    const run = await begin(intake);
    if (run?.goal_hash !== intake.start.goal_hash) await begin(conflictWith(intake, message));
  }

  async function onReport(message: StoredMessage): Promise<void> {
    const role = Role.safeParse(message.subject.slice(subjects.reports("*").length - 1)).data;
    if (!role) throw new UnreadableError(`${message.subject} is no role's subject.`);
    const report = await open(bus, message, Report);
    const run = await runs.apply(report.run_id, { type: "report", role, report });
    if (!run) throw new UnreadableError(`There is no run ${report.run_id}.`);
  }

  async function onCommand(message: StoredMessage): Promise<void> {
    const principal = lastToken(message.subject);
    if (message.subject !== subjects.command("answer", principal)) {
      throw new UnreadableError(`${message.subject} is not a command; use commands.answer.<principal>.`);
    }
    const answer = await open(bus, message, Answer);
    const run = await runs.apply(answer.run_id, { type: "answer", principal, answer });
    if (!run) throw new UnreadableError(`There is no run ${answer.run_id}.`);
  }

  async function onReportBuried(message: StoredMessage, reason: string): Promise<void> {
    const fault = lastResortReport(taskOf(message), reason);
    if (fault && message.subject === subjects.reports(fault.role))
      await runs.apply(fault.report.run_id, { type: "report", ...fault });
  }

  return {
    [subjects.goals]: { handle: onGoal },
    [subjects.reports("*")]: { handle: onReport, onBurial: onReportBuried },
    [subjects.command("*", "*")]: { handle: onCommand },
  };
}
