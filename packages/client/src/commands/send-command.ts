import { randomUUID } from "node:crypto";
import { followLog, loadLastStartedOfChain, loadRun, sendJson, subjects, type Transport } from "@tercet/bus";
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

export const OUTCOME_TIMEOUT_MS = 30_000;

export interface CommandOutcome {
  event: RunEvent;
  /** The run whose log has the event. */
  run_id: string;
}

/** These commands go to the latest run of a chain, which may grow while they are queued. */
const goesToLatestRun = (kind: CommandKind) => kind === "tell" || kind === "signal";

async function loadLatestRunId(bus: Transport, runId: string): Promise<string> {
  const { run } = await loadRun(bus, runId);
  const latest = run && (await loadLastStartedOfChain(bus, run));
  return (latest?.next_run ?? latest)?.run_id ?? runId;
}

/** Resolves to the event that records the command, and throws `InputError` if the command was refused. */
export async function sendCommand(
  { bus, principal }: CommandSender,
  { kind, ...body }: { kind: CommandKind; run_id: string; [field: string]: unknown },
  { signal = AbortSignal.timeout(OUTCOME_TIMEOUT_MS) }: CommandOptions = {},
): Promise<CommandOutcome> {
  const command_id = randomUUID();
  const { last_sequence } = await bus.readStreamState(subjects.events(body.run_id));
  const firstRunId = goesToLatestRun(kind) ? await loadLatestRunId(bus, body.run_id) : body.run_id;
  await sendJson(bus, subjects.command(kind, principal), { ...body, command_id }, { owner: body.run_id });

  const follow = async (run_id: string): Promise<CommandOutcome | undefined> => {
    for await (const entries of followLog(bus, run_id, signal, { after: last_sequence })) {
      for (const event of entries.flatMap(({ events }) => events)) {
        if ("command_id" in event && event.command_id === command_id) return { event, run_id };
        if (goesToLatestRun(kind) && (event.type === "run_retried" || event.type === "run_continued"))
          return follow(event.run_id);
      }
    }
    return undefined;
  };
  const outcome = await follow(firstRunId);
  if (outcome?.event.type === "command_refused") throw new RefusedError(outcome.event.reason);
  if (outcome) return outcome;
  throw new QueuedError(
    `The ${kind} is queued, but no orchestrator has taken it yet. Try: tercet doctor`,
    command_id,
  );
}
