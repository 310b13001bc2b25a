import { exactly, InputError, onlyRequest, type RequestView } from "@tercet/contracts";
import { parseArguments } from "../../following/answer-requests.ts";
import { followToEnd } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { sessionForRun } from "../../session/session.ts";
import { canAsk, confirm } from "../../terminal/ask.ts";
import { printJson, tell } from "../../terminal/output.ts";
import { type Asked, describeRequest } from "../../terminal/requests.ts";
import { commandName } from "../../terminal/run-summary.ts";
import { oneLine, paintFor } from "../../terminal/style.ts";
import { type AnswerAllOptions, answerAll } from "./answer-all.ts";

interface AnswerOptions extends AnswerAllOptions {
  all?: boolean;
  request?: string;
  arguments?: string;
}

export async function main(
  runId: string | undefined,
  choice: string | undefined,
  options: AnswerOptions,
): Promise<number> {
  if (options.all)
    return answerAll(
      [runId, choice].filter((word) => word !== undefined),
      options,
    );
  if (options.tool !== undefined) throw new InputError("--tool chooses among the calls of --all. Add --all.");
  if (!runId || !choice)
    throw new InputError(
      "Name the run and your choice: tercet answer <run> <choice>. To see what is open: tercet inbox",
    );
  const { text, json } = options;
  const args = options.arguments === undefined ? undefined : parseArguments(options.arguments);

  return sessionForRun(runId, async (session) => {
    const { client } = session;
    const before = await client.show(runId);
    const request = options.request ?? onlyRequest(before);
    const unseen = options.request === undefined ? before.requests.find(needsToBeSeen) : undefined;
    if (unseen && !(await showAndConfirm({ ...unseen, run_id: runId }, { choice, signal: session.signal }))) {
      tell("Nothing was answered.");
      return session.signal.aborted ? EXIT.interrupted : EXIT.failed;
    }
    const since = client.now().toISOString();
    await session.ensureServices(runId);
    await client.answer(runId, choice, { request, text, arguments: args });

    const call = before.requests.find(({ id }) => id === request)?.call;
    tell(
      `Answered ${request} with ${choice}${call ? `: ${oneLine(call.tool)} ${exactly(args ?? call.arguments)}` : "."}`,
    );
    // With no lasting stack, the run moves only while this command does.
    if (session.temporary) await followToEnd(runId, session, { json, since });
    else if (json) printJson(await client.show(runId));
    else tell(`Follow the run with: ${commandName()} watch ${runId}`);
    return EXIT.ok;
  });
}

/** The run's one open request may have been raised since its sender last looked, and these let a change be made. */
const needsToBeSeen = ({ kind, cause }: RequestView) =>
  kind === "approval" || kind === "unknown_outcome" || cause === "restored";

async function showAndConfirm(
  request: Asked,
  { choice, signal }: { choice: string; signal: AbortSignal },
): Promise<boolean> {
  tell(describeRequest(request, paintFor(process.stderr)));
  if (canAsk()) return confirm(`Answer ${request.id} with ${oneLine(choice)}?`, signal);
  throw new InputError(
    `Nothing was answered: there is no terminal to confirm at. If this is the request that you mean, add: --request ${request.id}`,
  );
}
