import { counted, type ExecuteTask, READ_MORE } from "@tercet/contracts";
import { type AskedCall, Conversation, roomFor, TooLongError } from "@tercet/model";
import { readEnding } from "./answer.ts";
import { confirmLatestWrite } from "./calls/confirm.ts";
import { refusal } from "./calls/replies.ts";
import { answerCall, settleCall } from "./calls/settle-call.ts";
import { Compactor } from "./compaction/compactor.ts";
import { type Ending, type ExecutorContext, failed, type Parking } from "./context.ts";
import { findHalt, warnIfSpinning } from "./guardrails.ts";
import { openingFor, unwrapped } from "./opening.ts";
import { readMore } from "./paging.ts";
import { progressReporter } from "./progress.ts";

/** Each pass asks the journal what comes next, so a resumed attempt takes the same path as a new one. */
export async function runToolLoop(task: ExecuteTask, context: ExecutorContext): Promise<Ending | Parking> {
  const { journal, toolbox } = context;
  // A conversation keeps the tools that it began with, so a new one waits for all of them.
  if (!journal.entries.some(({ type }) => type === "prompt")) await toolbox.started;
  const roomTokens = (await roomFor(task, context)).tokens;
  const conversation = Conversation.open(openingFor(task, toolbox.catalogue, roomTokens), context);
  const { prompt } = conversation;
  const compactor = new Compactor({ task, prompt, roomTokens }, context);
  const reportProgress = progressReporter(task, context);
  const turnLimit = {
    turns: task.max_turns,
    failure: `The attempt reached its limit of ${counted(task.max_turns, "turn")} (max_turns) without an answer`,
  };
  const settle = ({ problem, ...use }: AskedCall) => {
    if (problem) return answerCall(use, refusal(problem), context);
    return use.tool === READ_MORE
      ? answerCall(use, readMore(use, { task, prompt, entries: journal.entries }), context)
      : settleCall(unwrapped(use, prompt), task, context);
  };

  for (;;) {
    await confirmLatestWrite(context);
    const halt = findHalt(journal.entries, task.guardrails);
    if (halt) return { ...failed(halt.reason), halt };

    // One at a time, because the model may count on the order of its writes.
    const [use] = conversation.openCalls;
    const settled = use && (await settle(use));
    if (settled?.type === "parked") return settled;
    if (settled) continue;

    const ending = await conversation.conclude(readEnding, turnLimit);
    if (ending) return "answer" in ending ? ending.answer : failed(ending.failure);

    await warnIfSpinning(journal, task.guardrails);
    await compactor.compactIfNeeded();
    await reportProgress();
    try {
      await conversation.takeTurn();
    } catch (error) {
      if (!(error instanceof TooLongError)) throw error;
      if (!(await compactor.compactByForce()))
        return failed(`Compaction could not make the request fit. ${error.message}`);
    }
  }
}
