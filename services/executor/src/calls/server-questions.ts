import { type AnswerToServer, ElicitationChoice, type ExecuteTask, type ToolResult } from "@tercet/contracts";
import { type AskedRound, findReusableAnswer, type RecordedCall } from "@tercet/run";
import type { ExecutorContext, ParkedOutcome } from "../context.ts";
import { releaseHeldCall } from "../mcp/held-calls.ts";
import type { PendingWrite } from "../writes/pending-write.ts";
import { resultOf } from "./replies.ts";
import { type CallProgress, sendAnswers } from "./send-call.ts";

const MAX_QUESTIONS_PER_CALL = 10;

interface AskingCall extends AskedRound {
  call: RecordedCall;
}

/**
 * Takes a call whose server has asked something one step further: it parks the call for the next question, journals an
 * answer, or sends the answers once they are all there.
 */
export async function continueAskingCall(
  { call, round, answers }: AskingCall,
  { task, pendingWrite }: { task: ExecuteTask; pendingWrite: PendingWrite },
  context: ExecutorContext,
): Promise<CallProgress> {
  const { journal, toolbox, meter, signal } = context;
  const { delivery, questions } = round;
  const question = questions[answers.length];
  if (!question) throw new Error("Every question of the round has its answer.");
  const release = (reason: string) =>
    delivery.type === "held_call" && releaseHeldCall(delivery.held_call_id, reason);
  const giveUp = async (text: string, ...lastAnswers: AnswerToServer[]): Promise<ToolResult> => {
    release(text);
    // A held call has reported no error, and its tool may yet go on.
    const not_made =
      delivery.type !== "held_call" &&
      toolbox.catalogue.tools.find(({ name }) => name === call.tool)?.on_error === "not_made";
    const result = resultOf(
      { ...call, answers: [...call.answers, ...lastAnswers] },
      { ok: false, text, not_made: not_made || undefined },
    );
    await journal.append(...lastAnswers, result);
    return result;
  };

  const answer = findAnswer({ call, question }, task, context);
  if (!answer) {
    return call.answers.length + questions.length - answers.length > MAX_QUESTIONS_PER_CALL
      ? giveUp(`The call was given up, because its server has more than ${MAX_QUESTIONS_PER_CALL} questions.`)
      : requestFor({ call, round, answers }, question.elicitation);
  }
  // Without its links, the call would only be refused again.
  if (answer.choice === "cancel" || (answer.choice === "decline" && delivery.type === "same_call"))
    return giveUp("The call was given up, because its server's question was not answered.", answer);
  if (answers.length + 1 < questions.length) {
    await journal.append(answer);
    return { type: "unfinished" };
  }

  const isWrite = call.effect === "write";
  const timeLimitMs = isWrite ? Infinity : meter.timeAllowedForNextCall();
  const tool = await toolbox.waitForTool(call.tool, signal);
  if (!tool) return giveUp(`The call was given up, because there is no tool ${call.tool} any more.`, answer);
  const wasAskedBeforeBackup = task.may_have_lost_writes && round.times_restored !== task.times_restored;
  const renewClaim = isWrite
    ? async () => !wasAskedBeforeBackup && pendingWrite.renewClaim(call, tool)
    : undefined;
  const progress = await sendAnswers(
    { tool, call, task, timeLimitMs, renewClaim },
    { round, answers: [...answers, answer] },
    context,
  );
  if (progress.type === "interrupted") return progress;
  // A call that was given its answer is no longer held under this round's id.
  release("The answer was not sent.");
  return progress;
}

function findAnswer(
  { call, question }: { call: RecordedCall; question: AskedRound["round"]["questions"][number] },
  { ruling }: ExecuteTask,
  { journal }: ExecutorContext,
): AnswerToServer | undefined {
  const { call_id } = call;
  const choice = ElicitationChoice.safeParse(ruling?.choice).data;
  const isUsed = call.answers.some(({ request_id }) => request_id === ruling?.request_id);
  if (choice && ruling?.call.call_id === call_id && !isUsed) {
    const { request_id, values, text, expired } = ruling;
    return { type: "answer_to_server", call_id, ...question, request_id, choice, values, text, expired };
  }
  const earlier = findReusableAnswer(journal.entries, { call_id, ...question });
  return earlier && { ...earlier, ...question, is_reused: true };
}

function requestFor(
  { call: { call_id, tool, arguments: args, effect }, round: { delivery } }: AskingCall,
  elicitation: AnswerToServer["elicitation"],
): ParkedOutcome {
  const whatFollows = {
    held_call: "The call is open, and goes on when you accept or decline.",
    same_call: "When you accept, the call is sent again from its start.",
    call_with_answers: "When you accept or decline, the call is sent again with your answer.",
  };
  const sentences = [
    `The tool server ${elicitation.server} asks a person to ${elicitation.mode === "form" ? "fill in a form" : "open a link"}.`,
    whatFollows[delivery.type],
    effect === "write" && "The tool may have changed something before it asked.",
  ];
  return {
    type: "parked",
    kind: "elicitation",
    call: { call_id, tool, arguments: args },
    reason: sentences.filter(Boolean).join(" "),
    elicitation,
  };
}
