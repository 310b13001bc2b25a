import { InputError, toVisibleJson } from "@tercet/base";
import type { RequestView } from "@tercet/contracts";
import { idOfOnlyOpenRequest } from "@tercet/run";
import { parseObject } from "../../following/answer-requests.ts";
import { followToEnd } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { askYesOrNo, canAsk } from "../../terminal/ask.ts";
import { printJson, printNotice } from "../../terminal/output.ts";
import type { RunRequest } from "../../terminal/request-lists.ts";
import { describeRequest } from "../../terminal/requests.ts";
import { commandName } from "../../terminal/run-summary.ts";
import { paintFor, safeLine } from "../../terminal/style.ts";
import { type AnswerAllOptions, answerAll } from "./answer-all.ts";

interface AnswerOptions extends AnswerAllOptions {
  all?: boolean;
  request?: string;
  arguments?: string;
  values?: string;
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
  const args = options.arguments === undefined ? undefined : parseObject(options.arguments, "arguments");
  const values = options.values === undefined ? undefined : parseObject(options.values, "values");

  return withSessionForRun(runId, async (session) => {
    const { client } = session;
    const runBefore = await client.show(runId);
    const request = options.request ?? idOfOnlyOpenRequest(runBefore);
    const unconfirmedRequest =
      options.request === undefined ? runBefore.requests.find(needsConfirmation) : undefined;
    if (
      unconfirmedRequest &&
      !(await showAndConfirm({ ...unconfirmedRequest, run_id: runId }, { choice, signal: session.signal }))
    ) {
      printNotice("Nothing was answered.");
      return session.signal.aborted ? EXIT.interrupted : EXIT.failed;
    }
    const since = client.now().toISOString();
    await session.ensureServices(runId);
    await client.answer(runId, choice, { request, text, arguments: args, values });

    const call = runBefore.requests.find(({ id }) => id === request)?.call;
    printNotice(
      `Answered ${request} with ${choice}${call ? `: ${safeLine(call.tool)} ${toVisibleJson(args ?? call.arguments)}` : "."}`,
    );
    // With no lasting stack, the run moves only while this command is running.
    if (session.isTemporary) await followToEnd(runId, session, { json, since });
    else if (json) printJson(await client.show(runId));
    else printNotice(`Follow the run with: ${commandName()} watch ${runId}`);
    return EXIT.ok;
  });
}

/**
 * Answers to these requests let a write be made. Without `--request`, the open request may be newer than the
 * one that the user last saw, so the user is shown the request first.
 */
const needsConfirmation = ({ kind, cause }: RequestView) =>
  kind === "approval" || kind === "unknown_outcome" || kind === "elicitation" || cause === "restored";

async function showAndConfirm(
  request: RunRequest,
  { choice, signal }: { choice: string; signal: AbortSignal },
): Promise<boolean> {
  printNotice(describeRequest(request, paintFor(process.stderr)));
  if (canAsk()) return askYesOrNo(`Answer ${request.id} with ${safeLine(choice)}?`, signal);
  throw new InputError(
    `Nothing was answered: there is no terminal to confirm at. If this is the request that you mean, add: --request ${request.id}`,
  );
}
