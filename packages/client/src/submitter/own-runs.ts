import { check, checkStoredValue, tryParseJson, valueOrThrow } from "@tercet/base";
import { ignoreBusError, type SubmitterCommand, subjects } from "@tercet/bus";
import { Blueprint, type CommandReply, Name, RunResult, type RunView } from "@tercet/contracts";
import { foldEntry, runViewOf } from "@tercet/run";
import type { CommandOptions, CommandSender } from "../commands/send-command.ts";
import { goalConflictError, NotFoundError, RefusedError } from "../errors.ts";
import { ask, readLiveMessage } from "./ask.ts";
import { waitWhileOpen } from "./wait-while-open.ts";

// What a client does when its key is a submitter's, and so may read no log.

const OUTCOME_TIMEOUT_MS = 30_000;
/** The result is heard when it is stored, and asked for after a reconnection. This covers a loss that nobody noticed. */
const ASK_AGAIN_MS = 60_000;

/** Resolves to the id of the run that took the command. */
export async function sendOwnCommand(
  sender: CommandSender,
  { kind, ...fields }: { kind: SubmitterCommand; run_id: string },
  { signal = AbortSignal.timeout(OUTCOME_TIMEOUT_MS) }: CommandOptions,
): Promise<string> {
  const reply = await ask(sender, { subject: subjects.command(kind, sender.principal), fields }, signal);
  if (reply.status === "refused") throw new RefusedError(reply.reason);
  return reply.run_id ?? fields.run_id;
}

interface WaitOptions extends CommandOptions {
  /** Of the goal that this client submitted under the id. */
  goalHash?: string;
}

export async function waitForOwnResult(
  sender: CommandSender,
  runId: string,
  { signal = new AbortController().signal, goalHash }: WaitOptions,
): Promise<RunResult> {
  const { bus, principal } = sender;
  valueOrThrow(check(Name, runId, ["run_id"]), "The run's id");
  const heard = new AbortController();
  let result: RunResult | undefined;
  const stopListening = await bus.listen(subjects.result(principal, runId), (message) => {
    result ??= readLiveMessage(message, RunResult);
    if (result) heard.abort();
  });
  try {
    while (!result) {
      signal.throwIfAborted();
      if (bus.status === "closed") throw new Error(`The connection closed before run ${runId} ended.`);
      const reply = await askForResults(
        sender,
        { run_id: runId },
        AbortSignal.any([signal, heard.signal]),
      ).catch(ignoreBusError);
      if (reply?.status === "refused")
        throw goalHash ? goalConflictError(runId) : new NotFoundError(reply.reason);
      if (goalHash && reply?.goal_hash && reply.goal_hash !== goalHash) throw goalConflictError(runId);
      result ??= reply?.results?.[0];
      if (!result) await waitWhileOpen(bus, reply ? ASK_AGAIN_MS : 1_000, [signal, heard.signal]);
    }
  } finally {
    stopListening();
  }
  if (goalHash && result.goal_hash !== goalHash) throw goalConflictError(runId);
  return result.parts ? fetchParts(sender, result, signal) : result;
}

function askForResults(sender: CommandSender, fields: object, signal: AbortSignal): Promise<CommandReply> {
  return ask(sender, { subject: subjects.resultsQuery(sender.principal), fields }, signal);
}

async function fetchParts(
  sender: CommandSender,
  { run_id, parts = 0 }: RunResult,
  signal: AbortSignal,
): Promise<RunResult> {
  const pieces: Buffer[] = [];
  for (let part = 1; part <= parts; part++) {
    const reply = await askForResults(sender, { run_id, part }, signal);
    if (!reply.part) throw new NotFoundError(reply.reason);
    pieces.push(Buffer.from(reply.part, "base64"));
  }
  const whole = tryParseJson(Buffer.concat(pieces).toString());
  return valueOrThrow(checkStoredValue(RunResult, whole), `The result of run ${run_id}`);
}

/** A view that has only what the result says. It has no goal, steps or usage. */
export function viewOfResult(
  { run_id, goal_hash, goal_sequence, status, reason, output, result, ended_at }: RunResult,
  submitter: string,
): RunView {
  const start = {
    run_id,
    goal: { goal: "" },
    goal_hash,
    goal_sequence,
    submitter,
    blueprint: Blueprint.parse({}),
    prices: {},
  };
  const run = foldEntry(undefined, {
    at: ended_at,
    events: [
      { type: "run_started", ...start, trace: { trace_id: "", span_id: "", sampled: false } },
      { type: "run_ended", status, reason: reason ?? undefined, output, result },
    ],
  });
  if (!run) throw new Error(`Run ${run_id} has no state.`);
  return runViewOf(run);
}
