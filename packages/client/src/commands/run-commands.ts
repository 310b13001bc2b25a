import { check, InputError, type Json, valueOrThrow } from "@tercet/base";
import { followLog } from "@tercet/bus";
import {
  type Command,
  type Criterion,
  LabelCommand,
  Retry,
  Signal,
  StepCommand,
  Tell,
} from "@tercet/contracts";
import { findSignalDataProblem } from "@tercet/run";
import { QueuedError } from "../errors.ts";
import { loadStartedRun, requireRunExists } from "../runs/read-runs.ts";
import { sendOwnCommand } from "../submitter/own-runs.ts";
import {
  type CommandOptions,
  type CommandOutcome,
  type CommandSender,
  OUTCOME_TIMEOUT_MS,
  sendCommand,
} from "./send-command.ts";

export type CancelOptions = CommandOptions & { text?: string };

export type StepMove = { step_id: string } & (
  | { action: "execute" }
  | { action: "verify"; evidence?: string[]; criteria?: Criterion[] }
  | { action: "escalate"; reason: string }
);

export type VerdictLabel = Omit<LabelCommand, keyof Command>;

/** A command's schema requires an id. `sendCommand` replaces this placeholder with the real id. */
const PLACEHOLDER_ID = { command_id: "unsent" };

export async function sendCancel(
  sender: CommandSender,
  run_id: string,
  options: CancelOptions,
): Promise<void> {
  const command = { kind: "cancel", run_id, text: options.text } as const;
  if (sender.bus.isSubmitOnly) return void (await sendOwnCommand(sender, command, options));
  await requireRunExists(sender.bus, run_id);
  await sendCommand(sender, command, options);
}

export interface RetryOptions extends CommandOptions {
  /** Takes the place of the old run's setup command. With `false`, none is run. */
  setup?: string | false;
  /** A message for the new run. */
  text?: string;
}

/** Resolves to the id of the new run, once that run has started. */
export async function sendRetry(
  sender: CommandSender,
  run_id: string,
  { setup, text, ...options }: RetryOptions,
): Promise<string> {
  if (typeof setup === "string" && setup.trim() === "")
    throw new InputError('The setup needs a command, such as "npm ci".');
  const command = valueOrThrow(check(Retry, { run_id, setup, text, ...PLACEHOLDER_ID }), "The retry");
  await loadStartedRun(sender.bus, run_id);
  return waitForRunOfOutcome(
    sender,
    await sendCommand(sender, { ...command, kind: "retry" }, options),
    options,
  );
}

/** Resolves to the id of the run that has the message: the latest of the chain, or the new run that the message started. */
export async function sendMessage(
  sender: CommandSender,
  message: Omit<Tell, "command_id">,
  options: CommandOptions,
): Promise<string> {
  const command = valueOrThrow(check(Tell, { ...message, ...PLACEHOLDER_ID }), "The message");
  if (sender.bus.isSubmitOnly) return sendOwnCommand(sender, { ...command, kind: "tell" }, options);
  await requireRunExists(sender.bus, command.run_id);
  return waitForRunOfOutcome(
    sender,
    await sendCommand(sender, { ...command, kind: "tell" }, options),
    options,
  );
}

export interface SignalOptions extends CommandOptions {
  /** The output of the step that waits for the signal. */
  data?: Json;
}

/** Resolves to the id of the run that has the signal, which is the latest of the chain. */
export async function sendSignal(
  sender: CommandSender,
  { run_id, name }: Pick<Signal, "run_id" | "name">,
  { data, ...options }: SignalOptions,
): Promise<string> {
  const command = valueOrThrow(check(Signal, { run_id, name, data, ...PLACEHOLDER_ID }), "The signal");
  const problem = findSignalDataProblem(command);
  if (problem) throw new InputError(problem);
  if (sender.bus.isSubmitOnly) return sendOwnCommand(sender, { ...command, kind: "signal" }, options);
  await requireRunExists(sender.bus, run_id);
  return (await sendCommand(sender, { ...command, kind: "signal" }, options)).run_id;
}

/** A new run is named in the old run's log a moment before it starts. */
async function waitForRunOfOutcome(
  { bus }: CommandSender,
  { event, run_id }: CommandOutcome,
  { signal = AbortSignal.timeout(OUTCOME_TIMEOUT_MS) }: CommandOptions,
): Promise<string> {
  if (event.type !== "run_retried" && event.type !== "run_continued") return run_id;
  for await (const _ of followLog(bus, event.run_id, signal)) return event.run_id;
  throw new QueuedError(
    `Run ${event.run_id} has not started yet. Try: tercet watch ${event.run_id}`,
    event.command_id,
  );
}

export async function sendStepMove(
  sender: CommandSender,
  move: StepMove & { run_id: string },
  options: CommandOptions,
): Promise<void> {
  await requireRunExists(sender.bus, move.run_id);
  const command = valueOrThrow(check(StepCommand, { ...move, ...PLACEHOLDER_ID }), "The call");
  await sendCommand(sender, { ...command, kind: "step" }, options);
}

export async function sendLabel(
  sender: CommandSender,
  label: VerdictLabel & { run_id: string },
  options: CommandOptions,
): Promise<void> {
  await loadStartedRun(sender.bus, label.run_id);
  const command = valueOrThrow(check(LabelCommand, { ...label, ...PLACEHOLDER_ID }), "The label");
  await sendCommand(sender, { ...command, kind: "label" }, options);
}
