import { randomUUID } from "node:crypto";
import { followLog, sendJson, subjects, type Transport } from "@tercet/bus";
import type { CommandKind, RunEvent } from "@tercet/contracts";
import { QueuedError, RefusedError } from "../errors.ts";

export interface CommandOptions {
  /** Stops the wait for the command's outcome, which by default lasts 30 seconds. The command stays queued. */
  signal?: AbortSignal;
}

export interface CommandSender {
  bus: Transport;
  /** The name that the run's log records for the command. */
  principal: string;
}

const OUTCOME_TIMEOUT_MS = 30_000;

/** Resolves to the event that records the command, and throws `InputError` if the command was refused. */
export async function sendCommand(
  { bus, principal }: CommandSender,
  { kind, ...body }: { kind: CommandKind; run_id: string; [field: string]: unknown },
  { signal = AbortSignal.timeout(OUTCOME_TIMEOUT_MS) }: CommandOptions = {},
): Promise<RunEvent> {
  const command_id = randomUUID();
  const { last_sequence } = await bus.readStreamState(subjects.events(body.run_id));
  await sendJson(bus, subjects.command(kind, principal), { ...body, command_id }, { owner: body.run_id });

  for await (const entries of followLog(bus, body.run_id, signal, last_sequence)) {
    const outcome = entries
      .flatMap(({ events }) => events)
      .find((event) => "command_id" in event && event.command_id === command_id);
    if (outcome?.type === "command_refused") throw new RefusedError(outcome.reason);
    if (outcome) return outcome;
  }
  throw new QueuedError(`The ${kind} is queued, but no orchestrator has taken it yet. Try: tercet doctor`);
}
