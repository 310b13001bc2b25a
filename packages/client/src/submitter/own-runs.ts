import {
  check,
  checkStoredValue,
  OUTPUT_KEY,
  runWithSignals,
  tryParseJson,
  valueOrThrow,
} from "@tercet/base";
import { ignoreBusError, OutputReader, type SubmitterCommand, subjects } from "@tercet/bus";
import { Blueprint, type CommandReply, Name, RunResult, type RunView } from "@tercet/contracts";
import { foldEntry, runViewOf, storedOutputsIn } from "@tercet/run";
import { type CommandOptions, type CommandSender, OUTCOME_TIMEOUT_MS } from "../commands/send-command.ts";
import { goalConflictError, NotFoundError, RefusedError } from "../errors.ts";
import { CLIENT_OUTPUT_BYTES } from "../runs/outputs.ts";
import { ask, readLiveMessage } from "./ask.ts";
import { waitWhileOpen } from "./wait-while-open.ts";

// What a client does when its key is a submitter's, and so may read no log.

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
      const reply = await runWithSignals([signal, heard.signal], (either) =>
        askForResults(sender, { run_id: runId }, either),
      ).catch(ignoreBusError);
      if (reply?.status === "refused")
        throw goalHash ? goalConflictError(runId) : new NotFoundError(reply.reason);
      if (goalHash && reply?.goal_hash && reply.goal_hash !== goalHash) throw goalConflictError(runId);
      result ??= reply?.results?.[0];
      if (!result)
        await runWithSignals([signal, heard.signal], (either) =>
          waitWhileOpen(bus, reply ? ASK_AGAIN_MS : 1_000, either),
        );
    }
  } finally {
    stopListening();
  }
  if (goalHash && result.goal_hash !== goalHash) throw goalConflictError(runId);
  const whole = result.parts ? await fetchWholeResult(sender, result, signal) : result;
  const sizes = new Map(storedOutputsIn(whole).map((reference) => [reference[OUTPUT_KEY], reference.bytes]));
  const fetchOutput = (output: string) =>
    fetchParts(
      sender,
      { query: { run_id: runId, output }, isWhole: (_parts, bytes) => bytes >= (sizes.get(output) ?? 0) },
      signal,
    );
  return new OutputReader(fetchOutput, CLIENT_OUTPUT_BYTES).fillIn(whole, whole.result);
}

function askForResults(sender: CommandSender, fields: object, signal: AbortSignal): Promise<CommandReply> {
  return ask(sender, { subject: subjects.resultsQuery(sender.principal), fields }, signal);
}

async function fetchParts(
  sender: CommandSender,
  { query, isWhole }: { query: object; isWhole(parts: number, bytes: number): boolean },
  signal: AbortSignal,
): Promise<Buffer> {
  const pieces: Buffer[] = [];
  for (let bytes = 0; !isWhole(pieces.length, bytes); bytes += pieces.at(-1)?.length ?? 0) {
    const reply = await askForResults(sender, { ...query, part: pieces.length + 1 }, signal);
    if (!reply.part) throw new NotFoundError(reply.reason);
    pieces.push(Buffer.from(reply.part, "base64"));
  }
  return Buffer.concat(pieces);
}

async function fetchWholeResult(
  sender: CommandSender,
  { run_id, parts = 0 }: RunResult,
  signal: AbortSignal,
): Promise<RunResult> {
  const json = await fetchParts(sender, { query: { run_id }, isWhole: (count) => count >= parts }, signal);
  const whole = tryParseJson(json.toString());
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
