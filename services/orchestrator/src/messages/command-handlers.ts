import { NotYetError, openMessage, type QueuedMessage, RetryLaterError } from "@tercet/bus";
import {
  Answer,
  Cancel,
  Command,
  type CommandKind,
  LabelCommand,
  StepCommand,
  TickCommand,
} from "@tercet/contracts";
import { timeOfTick } from "../due-times/due-time-watcher.ts";
import { probeEarlierCommandIsQueued } from "../due-times/earlier-commands.ts";
import { onEraseCommand } from "../erasure/erase-command.ts";
import { removeEntriesLabelledWrong } from "../memory/learning.ts";
import { cancelEvents } from "../rules/commands/stopping.ts";
import { onFire } from "../schedules/fire.ts";
import { probeSignalIsOnItsWay } from "../triggers/signals-on-their-way.ts";
import {
  onRetryCommand,
  onSignalCommand,
  onTellCommand,
  requireRun,
  sentAt,
  startQueuedRun,
} from "./chain-commands.ts";
import type { OrchestratorDeps } from "./goals.ts";

type CommandHandler = (message: QueuedMessage, principal: string, deps: OrchestratorDeps) => Promise<unknown>;

const TICK_DELAY_MS = 100;
const TRIGGER_DELAY_MS = 1_000;

export const COMMAND_HANDLERS: Record<CommandKind, CommandHandler> = {
  async answer(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, Answer);
    const sent_at = sentAt(message);
    return requireRun(
      command,
      await runs.apply(command.run_id, { type: "answer", principal, command, sent_at }),
    );
  },

  tell: onTellCommand,

  signal: onSignalCommand,

  async cancel(message, principal, deps) {
    const command = await openMessage(deps.bus, message, Cancel);
    const apply = () => deps.runs.apply(command.run_id, { type: "cancel", principal, command });
    if (await apply()) return;
    // A goal that is still queued starts as a cancelled run, so that it never issues a task.
    await startQueuedRun({ command, message, initialEvents: cancelEvents({ principal, command }) }, deps);
    requireRun(command, await apply());
  },

  async hold(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, Command);
    return requireRun(command, await runs.apply(command.run_id, { type: "hold", principal, command }));
  },

  retry: onRetryCommand,

  async step(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, StepCommand);
    return requireRun(command, await runs.apply(command.run_id, { type: "step", principal, command }));
  },

  async label(message, principal, { bus, runs }) {
    const command = await openMessage(bus, message, LabelCommand);
    const run = requireRun(command, await runs.apply(command.run_id, { type: "label", principal, command }));
    await removeEntriesLabelledWrong(bus, run);
  },

  erase: onEraseCommand,
  fire: onFire,

  async tick(message, _principal, deps) {
    const { bus, runs } = deps;
    const { run_id, due_at } = await openMessage(bus, message, TickCommand);
    if (await probeSignalIsOnItsWay({ run_id, due_at, message }, deps))
      throw new NotYetError("a trigger may yet bring a signal that was in time", TRIGGER_DELAY_MS);
    if (await probeEarlierCommandIsQueued(bus, run_id, message))
      throw new RetryLaterError("an earlier answer, signal or message is still queued", TICK_DELAY_MS);
    const sent_at = timeOfTick(message, due_at, bus);
    if (sent_at) await runs.apply(run_id, { type: "tick", sent_at });
  },
};
