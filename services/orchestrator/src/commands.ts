import {
  findQueuedGoal,
  lastToken,
  loadRun,
  NotNowError,
  open,
  type QueuedMessage,
  subjects,
  UnreadableError,
} from "@tercet/bus";
import {
  Answer,
  Cancel,
  Command,
  type CommandKind,
  derivedRunId,
  Label,
  type Run,
  StepCall,
  Tick,
} from "@tercet/contracts";
import { timeOfTick } from "./alarms.ts";
import { isCopyOfBuriedTick } from "./buried-ticks.ts";
import { begin, type Desk, startRun } from "./goals.ts";
import { findRetryProblem, startOfRetry, takeIn } from "./intake.ts";
import { unlearnMistakes } from "./memory/learning.ts";
import { inheritanceFrom } from "./rules/retries.ts";
import { cancel } from "./rules/stopping.ts";
import { onFire } from "./schedules/fire.ts";

type CommandHandler = (message: QueuedMessage, principal: string, desk: Desk) => Promise<unknown>;

const TICK_DELAY_MS = 100;

const COMMANDS: Record<CommandKind, CommandHandler> = {
  async answer(message, principal, { bus, runs }) {
    const command = await open(bus, message, Answer);
    const sent_at = new Date(message.stored_at_ms).toISOString();
    return found(command, await runs.apply(command.run_id, { type: "answer", principal, command, sent_at }));
  },

  async cancel(message, principal, desk) {
    const command = await open(desk.bus, message, Cancel);
    const apply = () => desk.runs.apply(command.run_id, { type: "cancel", principal, command });
    if (await apply()) return;
    // A goal that is still queued starts as a cancelled run, so that it never issues a task.
    const goal = await findQueuedGoal(desk.bus, command.run_id);
    if (goal) {
      const intake = takeIn(goal, desk.terms, desk.bus.clock.timestamp());
      if (intake.configProblem)
        await desk.otherConfigs.putBackUnlessAllDeclined(message, intake.configProblem);
      await begin(intake, { message: goal, desk, opening: cancel({ principal, command }) });
    }
    found(command, await apply());
  },

  async hold(message, principal, { bus, runs }) {
    const command = await open(bus, message, Command);
    return found(command, await runs.apply(command.run_id, { type: "hold", principal, command }));
  },

  /** The old run's log names the new one first, which is what makes it the only one. */
  async retry(message, principal, desk) {
    const { bus, runs, terms } = desk;
    const command = await open(bus, message, Command);
    const run = found(command, (await loadRun(bus, command.run_id)).run);
    const call = { run_id: derivedRunId(message, "retry-"), problem: findRetryProblem(run, terms) };
    if (call.problem) await desk.otherConfigs.putBackUnlessAllDeclined(message, call.problem);
    const old = await runs.apply(command.run_id, { type: "retry", principal, command, ...call });
    if (old?.retried?.command_id !== command.command_id) return;
    const start = startOfRetry(
      old,
      { run_id: old.retried.run_id, message, now: bus.clock.timestamp() },
      terms,
    );
    await startRun(start, desk, inheritanceFrom(old));
  },

  async step(message, principal, { bus, runs }) {
    const command = await open(bus, message, StepCall);
    return found(command, await runs.apply(command.run_id, { type: "step", principal, command }));
  },

  async label(message, principal, { bus, runs }) {
    const command = await open(bus, message, Label);
    const run = found(command, await runs.apply(command.run_id, { type: "label", principal, command }));
    await unlearnMistakes(bus, run);
  },

  fire: onFire,

  async tick(message, _principal, { bus, runs }) {
    const { run_id, due_at } = await open(bus, message, Tick);
    const answer = await bus.next(subjects.command("answer", "*"), 0);
    if (answer && answer.sequence < message.sequence)
      throw new NotNowError("an earlier answer is still queued", TICK_DELAY_MS);
    const sent_at = timeOfTick(message, due_at, bus);
    if (sent_at) await runs.apply(run_id, { type: "tick", sent_at });
  },
};

export async function onCommand(message: QueuedMessage, desk: Desk): Promise<void> {
  const principal = lastToken(message.subject);
  const known = Object.entries(COMMANDS).find(
    ([kind]) => message.subject === `commands.${kind}.${principal}`,
  );
  if (!known) {
    throw new UnreadableError(
      `${message.subject} is not a command; use ${subjects.command("answer", "<principal>")}, or cancel, retry, step, label or fire in place of answer.`,
    );
  }
  if (!(await isCopyOfBuriedTick(message, desk.bus))) await known[1](message, principal, desk);
}

function found({ run_id }: Command, run: Run | undefined): Run {
  if (!run) throw new UnreadableError(`There is no run ${run_id}.`);
  return run;
}
