import { countWithNoun } from "@tercet/base";
import { type ExecuteTask, READ_MORE_TOOL } from "@tercet/contracts";
import { type AskedCall, Conversation, fetchSizeLimit, TooLongError } from "@tercet/model";
import { findWriteCheckEnding } from "@tercet/run";
import { journalServiceReply, performCall } from "../calls/perform-call.ts";
import { refusalReply } from "../calls/replies.ts";
import { Compactor } from "../compaction/compactor.ts";
import {
  type ExecutorContext,
  failedEnding,
  INTERRUPTED,
  type Interrupted,
  type ParkedOutcome,
  type ProposalOutcome,
  type StepEnding,
} from "../context.ts";
import { runConfirmationOfLatestWrite } from "../writes/confirm.ts";
import { parseStepAnswer } from "./answer.ts";
import { appendWarningIfRepeating, findHalt } from "./guardrails.ts";
import { isOutdatedByMessage, OUTDATED_CALL, stageNewMessages } from "./messages.ts";
import { ENDED_BY_PERSON, mustEndBefore } from "./must-end.ts";
import { openingFor, unwrapArguments } from "./opening.ts";
import { createProgressReporter } from "./progress.ts";
import { proposalOf, stageWriteCheck } from "./proposal.ts";
import { replyToReadMore } from "./read-more.ts";

/**
 * Runs the model and its tool calls until the step ends or is parked. Each pass reads what comes next from
 * the journal, so a resumed attempt takes the same path as a new attempt.
 */
export async function runToolLoop(
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<StepEnding | ParkedOutcome | ProposalOutcome | Interrupted> {
  const { journal, toolbox } = context;
  // A conversation keeps the tools that it began with, so a new conversation waits until every server has
  // been tried.
  if (!journal.entries.some(({ type }) => type === "prompt")) await toolbox.whenStarted;
  const tokenLimit = (await fetchSizeLimit(task, context, task.context.compact_at_tokens)).tokens;
  const conversation = Conversation.open(openingFor(task, toolbox.catalogue, tokenLimit), context);
  const { prompt } = conversation;
  const compactor = new Compactor({ task, prompt, tokenLimit }, context);
  const reportProgress = createProgressReporter(task, context);
  const turnLimit = {
    turns: task.max_turns,
    failure: `The attempt reached its limit of ${countWithNoun(task.max_turns, "turn")} (max_turns) without an answer`,
  };
  const performAskedCall = ({ problem, ...use }: AskedCall) => {
    if (problem) return journalServiceReply(use, refusalReply(problem), context);
    if (isOutdatedByMessage(unwrapArguments(use, prompt), task, context))
      return journalServiceReply(use, refusalReply(OUTDATED_CALL), context);
    return use.tool === READ_MORE_TOOL
      ? journalServiceReply(use, replyToReadMore(use, { task, prompt, entries: journal.entries }), context)
      : performCall(unwrapArguments(use, prompt), task, context);
  };

  stageWriteCheck(task, context);
  for (;;) {
    await runConfirmationOfLatestWrite(context);
    const stoppedByCritic = findWriteCheckEnding(journal.entries);
    if (stoppedByCritic) return failedEnding(stoppedByCritic);
    const halt = findHalt(journal.entries, task.guardrails);
    if (halt) return { ...failedEnding(halt.reason), halt };

    // Calls are made one at a time, because the model may rely on the order of its writes.
    const [use] = conversation.openCalls;
    if (mustEndBefore(use, task, context)) return failedEnding(ENDED_BY_PERSON);
    const callOutcome = use && (await performAskedCall(use));
    if (callOutcome?.type === "parked" || callOutcome?.type === "interrupted") return callOutcome;
    if (callOutcome?.type === "needs_write_check")
      return task.must_end
        ? failedEnding(ENDED_BY_PERSON)
        : proposalOf(conversation.openCalls, { task, prompt, catalogue: toolbox.catalogue });
    if (callOutcome) continue;

    const ending = await conversation.finishOrSendCorrection(
      (answer) => parseStepAnswer(answer, task.step.criteria),
      turnLimit,
    );
    if (ending) return "answer" in ending ? ending.answer : failedEnding(ending.failure);

    if (context.isHeldBy((await context.recallStops()).messageIds)) return INTERRUPTED;
    stageNewMessages(task, context);
    await appendWarningIfRepeating(journal, task.guardrails);
    await compactor.runIfNeeded();
    await reportProgress();
    try {
      await conversation.runTurn();
    } catch (error) {
      if (!(error instanceof TooLongError)) throw error;
      if (!(await compactor.runAfterRefusal()))
        return failedEnding(`Compaction could not make the request fit. ${error.message}`);
    }
  }
}
