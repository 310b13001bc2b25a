import { isJsonObject, tryParseJson } from "@tercet/base";
import {
  blobNameOf,
  FORMAT_HEADERS,
  NewerFormatError,
  openMessage,
  type QueuedMessage,
  readLog,
  type StoredMessage,
  type SubmitterCommand,
  subjects,
  type Transport,
  UnreadableError,
} from "@tercet/bus";
import { Command, type CommandReply, Name } from "@tercet/contracts";
import { noRunOf, type Outcome, probeOwnsRun } from "../results/own-runs.ts";
import { answerResultsQuery } from "../results/results-query.ts";
import { COMMAND_HANDLERS } from "./command-handlers.ts";
import type { OrchestratorDeps } from "./goals.ts";

class NotOwnRunError extends Error {
  override name = "NotOwnRunError";
}

/** Applies a submitter's command if the run is its own, and tells the submitter what became of the command. */
export async function onSubmitterCommand(
  message: QueuedMessage,
  { kind, submitter }: { kind: SubmitterCommand | "results"; submitter: string },
  deps: OrchestratorDeps,
): Promise<void> {
  const { bus } = deps;
  // The blob could be anybody's, because a submitter can store none.
  if (blobNameOf(message)) throw new UnreadableError("A submitter's command must be in the message itself.");
  const deciding =
    kind === "results"
      ? answerResultsQuery(bus, message, submitter)
      : applyToOwnRun(message, { kind, submitter }, deps);
  const outcome = await deciding.catch((error: unknown) => {
    // Such a message would otherwise stay queued until an upgrade, and its sender would hear nothing.
    throw error instanceof NewerFormatError ? new UnreadableError(error.message) : error;
  });
  await sendReply(bus, message, submitter, outcome);
}

async function applyToOwnRun(
  message: QueuedMessage,
  { kind, submitter }: { kind: SubmitterCommand; submitter: string },
  deps: OrchestratorDeps,
): Promise<Outcome> {
  const command = await openMessage(deps.bus, message, Command);
  if (!(await probeOwnsRun(deps.bus, submitter, command.run_id))) return noRunOf(submitter, command.run_id);
  try {
    await COMMAND_HANDLERS[kind](message, submitter, { ...deps, runs: runsOf(submitter, deps) });
  } catch (error) {
    if (error instanceof NotOwnRunError) return noRunOf(submitter, command.run_id);
    throw error;
  }
  return readOutcome(deps.bus, command);
}

/**
 * Refuses every input for another's run. One check beforehand is not enough: while the submitter's goal is queued,
 * another goal may still take its id.
 */
function runsOf(submitter: string, { runs }: OrchestratorDeps): OrchestratorDeps["runs"] {
  return {
    load: (runId) => runs.load(runId),
    async apply(runId, input) {
      const owned = (await runs.load(runId)) ?? (input.type === "start" ? input.start : undefined);
      if (!owned) return undefined;
      if (owned.submitter !== submitter) throw new NotOwnRunError();
      return runs.apply(runId, input);
    },
  };
}

/** A command is logged in the run that it names, or in a later run of that chain. */
export async function readOutcome(bus: Transport, { command_id, run_id }: Command): Promise<Outcome> {
  const events = (await readLog(bus, run_id)).flatMap((entry) => entry.events);
  const logged = events.find((event) => "command_id" in event && event.command_id === command_id);
  if (logged?.type === "command_refused") return { status: "refused", reason: logged.reason, run_id };
  if (logged) return { status: "applied", run_id: logged.type === "run_continued" ? logged.run_id : run_id };
  const next = events.find((event) => event.type === "run_retried" || event.type === "run_continued");
  if (next) return readOutcome(bus, { command_id, run_id: next.run_id });
  return { status: "refused", reason: `Run ${run_id} did not take the command.` };
}

/** A command whose id cannot be read gets no reply, since the id is the last token of the reply's subject. */
export async function sendReply(
  bus: Transport,
  message: StoredMessage,
  submitter: string,
  outcome: Outcome,
): Promise<void> {
  const body = tryParseJson(Buffer.from(message.body).toString());
  const command_id = Name.safeParse(isJsonObject(body) && body.command_id).data;
  if (!command_id || !Name.safeParse(submitter).success) return;
  const reply: CommandReply = { command_id, ...outcome };
  await bus.broadcast(
    subjects.reply(submitter, command_id),
    Buffer.from(JSON.stringify(reply)),
    FORMAT_HEADERS,
  );
}
