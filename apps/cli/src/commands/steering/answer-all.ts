import { countWithNoun, InputError } from "@tercet/base";
import { isGatedCall } from "@tercet/run";
import picomatch from "picomatch";
import { askToAnswerAll, sendAnswers } from "../../following/answer-requests.ts";
import { followToEnd, showRunProgress } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { canAsk } from "../../terminal/ask.ts";
import { printJson, printNotice, printWarning } from "../../terminal/output.ts";
import { formatCallList, type RunRequest } from "../../terminal/request-lists.ts";

export interface AnswerAllOptions {
  tool?: string;
  yes?: boolean;
  text?: string;
  json?: boolean;
}

const CHOICES = ["approve", "deny", "skip", "retry"];

/** `words` holds a run's id, a choice, both or neither. */
export async function answerAll(
  words: string[],
  { tool = "*", yes, text, json }: AnswerAllOptions,
): Promise<number> {
  const [runId, choice = "approve"] =
    words.length === 1 && CHOICES.includes(words[0] ?? "") ? [undefined, ...words] : words;
  if (!CHOICES.includes(choice))
    throw new InputError(
      "With --all the choice is approve or deny for calls, skip for steps under review, or retry for runs that are held.",
    );
  if (tool === "") throw new InputError("--tool needs a tool's name or a glob, such as 'shop__*'.");
  const nothingToAnswerError = () =>
    new InputError(
      `No ${tool === "*" ? "request" : `call to ${tool}`} can be answered with --all. To see what is open: tercet inbox`,
    );
  if (probeNothingHasRun(process.env)) throw nothingToAnswerError();

  return Session.use(async (session) => {
    const { client, signal } = session;
    const openRequests: RunRequest[] = runId
      ? (await client.show(runId)).requests.map((request) => ({ ...request, run_id: runId }))
      : await client.inbox();
    const matchingRequests = openRequests.filter(
      ({ choices, cause, plan, call, step }) =>
        !plan &&
        (choice !== "retry" || cause === "restored") &&
        choices.some((offered) => offered === choice) &&
        (tool === "*" || picomatch.isMatch((call ?? step?.call)?.tool ?? "", tool)),
    );
    const requestsToAnswer = choice === "approve" ? matchingRequests.filter(isGatedCall) : matchingRequests;
    if (requestsToAnswer.length < matchingRequests.length) {
      printWarning(
        `These may repeat an earlier write or were denied before, so each needs an answer of its own:\n${formatCallList(matchingRequests.filter((request) => !requestsToAnswer.includes(request)))}\n`,
      );
    }
    const [firstRun, secondRun] = new Set(requestsToAnswer.map(({ run_id }) => run_id));
    if (!firstRun) throw nothingToAnswerError();
    if (secondRun && session.isTemporary) {
      throw new InputError(
        `No stack is up, so runs are carried on one at a time. Try: tercet answer ${firstRun} ${choice} --all`,
      );
    }

    if (yes || !canAsk()) printNotice(formatCallList(requestsToAnswer));
    if (!yes && !canAsk())
      throw new InputError("Nothing was answered: there is no terminal to confirm at. Add --yes.");
    if (!yes && !(await askToAnswerAll(requestsToAnswer, choice, signal))) {
      printNotice("Nothing was answered.");
      return signal.aborted ? EXIT.interrupted : EXIT.failed;
    }

    const since = session.client.now().toISOString();
    await session.ensureServices(firstRun);
    const outcomes = await sendAnswers(client, requestsToAnswer, { choice, text });
    const answeredCount = outcomes.filter(({ refused }) => !refused).length;
    printNotice(`Answered ${countWithNoun(answeredCount, "request")} with ${choice}.`);
    if (json) printJson(outcomes);
    if (session.isTemporary) await (json ? showRunProgress : followToEnd)(firstRun, session, { since });
    return answeredCount === requestsToAnswer.length ? EXIT.ok : EXIT.failed;
  });
}
