import { counted, InputError, isGatedCall } from "@tercet/contracts";
import picomatch from "picomatch";
import { answerEach, confirmAll } from "../../following/answer-requests.ts";
import { follow, followToEnd } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { hasNoRuns, Session } from "../../session/session.ts";
import { canAsk } from "../../terminal/ask.ts";
import { printJson, tell, warn } from "../../terminal/output.ts";
import { type Asked, listCalls } from "../../terminal/requests.ts";

export interface AnswerAllOptions {
  tool?: string;
  yes?: boolean;
  text?: string;
  json?: boolean;
}

const CHOICES = ["approve", "deny", "skip", "retry"];

/** `words` are a run, a choice, both or neither. */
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
  const nothingToDo = () =>
    new InputError(
      `No ${tool === "*" ? "request" : `call to ${tool}`} can be answered with --all. To see what is open: tercet inbox`,
    );
  if (hasNoRuns(process.env)) throw nothingToDo();

  return Session.use(async (session) => {
    const { client, signal } = session;
    const open: Asked[] = runId
      ? (await client.show(runId)).requests.map((request) => ({ ...request, run_id: runId }))
      : await client.inbox();
    const wanted = open.filter(
      ({ choices, cause, plan, call, step }) =>
        !plan &&
        (choice !== "retry" || cause === "restored") &&
        choices.some((offered) => offered === choice) &&
        (tool === "*" || picomatch.isMatch((call ?? step?.call)?.tool ?? "", tool)),
    );
    const calls = choice === "approve" ? wanted.filter(isGatedCall) : wanted;
    if (calls.length < wanted.length) {
      warn(
        `These may repeat an earlier write or were denied before, so each needs an answer of its own:\n${listCalls(wanted.filter((request) => !calls.includes(request)))}\n`,
      );
    }
    const [firstRun, secondRun] = new Set(calls.map(({ run_id }) => run_id));
    if (!firstRun) throw nothingToDo();
    if (secondRun && session.temporary) {
      throw new InputError(
        `No stack is up, so runs are carried on one at a time. Try: tercet answer ${firstRun} ${choice} --all`,
      );
    }

    if (yes || !canAsk()) tell(listCalls(calls));
    if (!yes && !canAsk())
      throw new InputError("Nothing was answered: there is no terminal to confirm at. Add --yes.");
    if (!yes && !(await confirmAll(calls, choice, signal))) {
      tell("Nothing was answered.");
      return signal.aborted ? EXIT.interrupted : EXIT.failed;
    }

    const since = session.client.now().toISOString();
    await session.ensureServices(firstRun);
    const outcomes = await answerEach(client, calls, { choice, text });
    const applied = outcomes.filter(({ refused }) => !refused).length;
    tell(`Answered ${counted(applied, "request")} with ${choice}.`);
    if (json) printJson(outcomes);
    if (session.temporary) await (json ? follow : followToEnd)(firstRun, session, { since });
    return applied === calls.length ? EXIT.ok : EXIT.failed;
  });
}
