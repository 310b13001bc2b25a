import { check, InputError, valueOrThrow } from "@tercet/base";
import { BusError, followLog } from "@tercet/bus";
import { type Command, type Criterion, LabelCommand, StepCommand } from "@tercet/contracts";
import { loadStartedRun, requireRunExists } from "../runs/read-runs.ts";
import { type CommandOptions, type CommandSender, sendCommand } from "./send-command.ts";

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
  await requireRunExists(sender.bus, run_id);
  await sendCommand(sender, { kind: "cancel", run_id, text: options.text }, options);
}

export interface RetryOptions extends CommandOptions {
  /** Takes the place of the old run's setup command. With `false`, none is run. */
  setup?: string | false;
}

/** Resolves to the id of the new run, once that run has started. */
export async function sendRetry(
  sender: CommandSender,
  run_id: string,
  { setup, ...options }: RetryOptions,
): Promise<string> {
  if (typeof setup === "string" && setup.trim() === "")
    throw new InputError('The setup needs a command, such as "npm ci".');
  await loadStartedRun(sender.bus, run_id);
  const outcome = await sendCommand(sender, { kind: "retry", run_id, setup }, options);
  const newId = outcome.type === "run_retried" ? outcome.run_id : "";
  for await (const _ of followLog(sender.bus, newId, options.signal ?? new AbortController().signal))
    return newId;
  throw new BusError(`Run ${newId} has not started yet. Try: tercet watch ${newId}`);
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
