import {
  loadRun,
  openMessage,
  type QueuedMessage,
  RetryLaterError,
  searchQueuedGoals,
  subjects,
  UnreadableError,
} from "@tercet/bus";
import {
  Answer,
  Cancel,
  Command,
  type CommandKind,
  LabelCommand,
  Retry,
  StepCommand,
  TickCommand,
} from "@tercet/contracts";
import { derivedRunId, type Run } from "@tercet/run";
import { timeOfTick } from "../due-times/due-time-watcher.ts";
import { removeEntriesLabelledWrong } from "../memory/learning.ts";
import { inheritanceEventsFrom } from "../rules/commands/retries.ts";
import { cancelEvents } from "../rules/commands/stopping.ts";
import { onFire } from "../schedules/fire.ts";
import { admitGoalMessage, findRetryProblem, startEventOfRetry } from "./admission.ts";
import { type OrchestratorDeps, startOrRefuseRun, startRun } from "./goals.ts";

type CommandHandler = (message: QueuedMessage, principal: string, deps: OrchestratorDeps) => Promise<unknown>;

const TICK_DELAY_MS = 100;

export const COMMAND_HANDLERS: Record<CommandKind, CommandHandler> = {
  async answer(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, Answer);
    const sent_at = new Date(message.stored_at_ms).toISOString();
    return requireRun(
      command,
      await runs.apply(command.run_id, { type: "answer", principal, command, sent_at }),
    );
  },

  async tell() {
    throw new UnreadableError("tell is not handled yet.");
  },

  async signal() {
    throw new UnreadableError("signal is not handled yet.");
  },

  async cancel(message, principal, deps) {
    const command = await openMessage(deps.bus, message, Cancel);
    const apply = () => deps.runs.apply(command.run_id, { type: "cancel", principal, command });
    if (await apply()) return;
    // A goal that is still queued starts as a cancelled run, so that it never issues a task.
    const goal = await searchQueuedGoals(deps.bus, command.run_id);
    if (goal) {
      const admission = admitGoalMessage(goal, deps.policy, deps.bus.clock.timestamp());
      if (admission.configProblem)
        await deps.otherConfigs.leaveForPeerUnlessAllDeclined(message, admission.configProblem);
      await startOrRefuseRun(admission, {
        message: goal,
        deps,
        initialEvents: cancelEvents({ principal, command }),
      });
    }
    requireRun(command, await apply());
  },

  async hold(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, Command);
    return requireRun(command, await runs.apply(command.run_id, { type: "hold", principal, command }));
  },

  /**
   * The old run's log names the new run before that run starts. This conditional append ensures that there is only one
   * retry.
   */
  async retry(message, principal, deps) {
    const { bus, runs, policy } = deps;
    const command = await openMessage(bus, message, Retry);
    const run = requireRun(command, (await loadRun(bus, command.run_id)).run);
    const call = { run_id: derivedRunId(message, "retry-"), problem: findRetryProblem(run, command, policy) };
    if (call.problem) await deps.otherConfigs.leaveForPeerUnlessAllDeclined(message, call.problem);
    const old = await runs.apply(command.run_id, { type: "retry", principal, command, ...call });
    if (old?.retried?.command_id !== command.command_id) return;
    const start = startEventOfRetry(
      old,
      { run_id: old.retried.run_id, message, now: bus.clock.timestamp(), setup: command.setup },
      policy,
    );
    await startRun(start, deps, inheritanceEventsFrom(old));
  },

  async step(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, StepCommand);
    return requireRun(command, await runs.apply(command.run_id, { type: "step", principal, command }));
  },

  async label(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, LabelCommand);
    const run = requireRun(command, await runs.apply(command.run_id, { type: "label", principal, command }));
    await removeEntriesLabelledWrong(bus, run);
  },

  fire: onFire,

  async tick(message, _principal, { bus, runs }) {
    const { run_id, due_at } = await openMessage(bus, message, TickCommand);
    const answer = await bus.readNext(subjects.command("answer", "*"), 0);
    if (answer && answer.sequence < message.sequence)
      throw new RetryLaterError("an earlier answer is still queued", TICK_DELAY_MS);
    const sent_at = timeOfTick(message, due_at, bus);
    if (sent_at) await runs.apply(run_id, { type: "tick", sent_at });
  },
};

function requireRun({ run_id }: Command, run: Run | undefined): Run {
  if (!run) throw new UnreadableError(`There is no run ${run_id}.`);
  return run;
}
