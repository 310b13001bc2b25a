import { canonicalJson } from "@tercet/base";
import type { AnswerToServer, Elicitation, JournalEntry, ServerQuestions } from "@tercet/contracts";

/** The latest questions of a call, and the answers that they have so far, in the same order. */
export interface AskedRound {
  round: ServerQuestions;
  answers: AnswerToServer[];
}

const entriesOfCall = (entries: readonly JournalEntry[], callId: string) =>
  entries.filter((entry) => "call_id" in entry && entry.call_id === callId);

const answersIn = (entries: readonly JournalEntry[]) =>
  entries.filter((entry) => entry.type === "answer_to_server");

/**
 * The round in which a call still lacks an answer. A round's last answer is journaled just before the answers are
 * sent, so a round that has them all belongs to a call that may have gone on.
 */
export function findUnansweredRound(
  entries: readonly JournalEntry[],
  callId: string,
): AskedRound | undefined {
  const own = entriesOfCall(entries, callId).filter(({ type }) => type !== "claimed_writes");
  const start = own.findLastIndex(({ type }) => type !== "answer_to_server");
  const round = own[start];
  if (round?.type !== "server_questions") return undefined;
  const answers = answersIn(own.slice(start));
  return answers.length < round.questions.length ? { round, answers } : undefined;
}

export const isSameElicitation = (a: Elicitation, b: Elicitation) => canonicalJson(a) === canonicalJson(b);

/**
 * A call that is sent anew asks its questions anew. An answer that a person gave to an earlier try of the same call
 * stands for the identical question, once in each try.
 */
export function findReusableAnswer(
  entries: readonly JournalEntry[],
  { call_id, elicitation }: Pick<AnswerToServer, "call_id" | "elicitation">,
): AnswerToServer | undefined {
  const own = entriesOfCall(entries, call_id);
  const start = own.findLastIndex(({ type }) => type === "tool_call");
  const usedRequestIds = answersIn(own.slice(start)).map(({ request_id }) => request_id);
  return answersIn(own.slice(0, start)).find(
    (answer) =>
      isSameElicitation(answer.elicitation, elicitation) && !usedRequestIds.includes(answer.request_id),
  );
}

/** How many tries of a call have got no answer from the tool since a person last answered one of its questions. */
export function countLostTries(entries: readonly JournalEntry[], callId: string): number {
  const own = entriesOfCall(entries, callId);
  const start = own.findLastIndex((entry) => entry.type === "answer_to_server" && !entry.is_reused);
  return own.slice(start + 1).filter((entry) => entry.type === "failed_try" && entry.failure === "no_answer")
    .length;
}
