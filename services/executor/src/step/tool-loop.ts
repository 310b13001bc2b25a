import { countWithNoun } from "@tercet/base";
import { CALL_FOUND_TOOL, type ExecuteTask, FIND_TOOLS_TOOL, READ_MORE_TOOL } from "@tercet/contracts";
import { type AskedCall, Conversation, fetchSizeLimit, TooLongError } from "@tercet/model";
import { findWriteCheckEnding } from "@tercet/run";
import { journalServiceReply, performCall } from "../calls/perform-call.ts";
import { gatherReadGroup } from "../calls/read-group.ts";
import { type Reply, refusalReply } from "../calls/replies.ts";
import { performReadGroup } from "../calls/send-reads.ts";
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
import { replyToFindTools } from "./find-tools.ts";
import { appendWarningIfRepeating, findHalt } from "./guardrails.ts";
import { isOutdatedByMessage, OUTDATED_CALL, stageNewMessages } from "./messages.ts";
import { ENDED_BY_PERSON, mustEndBefore } from "./must-end.ts";
import { CALL_FOUND_PROBLEM } from "./offered-tools.ts";
import { openingFor, unwrapCall } from "./opening.ts";
import { createProgressReporter } from "./progress.ts";
import { proposalOf, stageDefinitionsFor, stageWriteCheck } from "./proposal.ts";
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
  const performAskedCall = ({ problem, ...asked }: AskedCall) => {
    const use = unwrapCall(asked, prompt);
    const answer = (reply: Reply) => journalServiceReply(use, reply, context);
    if (problem) return answer(refusalReply(problem));
    if (isOutdatedByMessage(use, task, context)) return answer(refusalReply(OUTDATED_CALL));
    switch (use.tool) {
      case READ_MORE_TOOL:
        return answer(replyToReadMore(use, { task, prompt, entries: journal.entries }));
      case FIND_TOOLS_TOOL:
        return toolbox.whenStarted.then(() =>
          answer(replyToFindTools(use, { prompt, catalogue: toolbox.catalogue })),
        );
      case CALL_FOUND_TOOL:
        return answer(refusalReply(CALL_FOUND_PROBLEM));
      default:
        return performCall(use, task, context);
    }
  };
  const gatherReads = (calls: AskedCall[]) => {
    const end = calls.findIndex(({ problem, ...use }) => problem || isOutdatedByMessage(use, task, context));
    const uses = calls
      .slice(0, end < 0 ? undefined : end)
      .map(({ problem: _problem, ...use }) => unwrapCall(use, prompt));
    return gatherReadGroup(uses, task, context);
  };

  stageWriteCheck(task, context);
  for (;;) {
    await runConfirmationOfLatestWrite(context);
    const stoppedByCritic = findWriteCheckEnding(journal.entries);
    if (stoppedByCritic) return failedEnding(stoppedByCritic);
    const halt = findHalt(journal.entries, task.guardrails);
    if (halt) return { ...failedEnding(halt.reason), halt };

    // Only reads that follow each other are made together, because the model may rely on the order of its writes.
    const { openCalls } = conversation;
    const [use] = openCalls;
    if (mustEndBefore(use, task, context)) return failedEnding(ENDED_BY_PERSON);
    const reads = await gatherReads(openCalls);
    const callOutcome =
      reads.length > 0 ? await performReadGroup(reads, task, context) : use && (await performAskedCall(use));
    if (callOutcome?.type === "parked" || callOutcome?.type === "interrupted") return callOutcome;
    if (callOutcome?.type === "needs_write_check") {
      if (task.must_end) return failedEnding(ENDED_BY_PERSON);
      const proposal = proposalOf(conversation.openCalls, { task, prompt, catalogue: toolbox.catalogue });
      stageDefinitionsFor(proposal, context);
      return proposal;
    }
    if (use) continue;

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
