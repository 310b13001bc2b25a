import { countWithNoun, excerpt, excerptOfEnds } from "@tercet/base";
import type { FailedEdit } from "@tercet/contracts";
import { type RecordedCall, resultText } from "@tercet/run";

const EXCERPT_LENGTH = 300;
/** A person who approves a call reads more of the few results that it rests on. */
const CALLS_SHOWN_WITH_REQUEST = 5;
const RESULT_LENGTH_WITH_REQUEST = 500;

/** One line about a call, written from the journal. */
export function evidenceOf(
  { tool, arguments: args, result, confirmation }: RecordedCall,
  shorten = (text: string) => excerpt(text, EXCERPT_LENGTH),
): string {
  const call = `${tool} ${excerpt(JSON.stringify(args), EXCERPT_LENGTH)}`;
  if (!result) return `${call} has no recorded result`;
  if (result.answered_by === "critic") return `${call} was stopped by the write check`;
  const confirmationNote = confirmation
    ? ` (${confirmation.tool} ${confirmation.shows_it_was_made ? "shows" : "does not show"} the write)`
    : "";
  return `${call} ${result.ok ? "returned" : "failed"}: ${shorten(resultText(result))}${confirmationNote}`;
}

export function evidenceForRequest(calls: RecordedCall[]): string[] {
  const answered = calls.filter(({ result }) => result);
  const shown = answered.slice(-CALLS_SHOWN_WITH_REQUEST);
  const hidden = answered.length - shown.length;
  return [
    ...(hidden > 0 ? [`(${countWithNoun(hidden, "earlier call")} left out)`] : []),
    ...shown.map((call) => evidenceOf(call, (text) => excerptOfEnds(text, RESULT_LENGTH_WITH_REQUEST))),
  ];
}

/** The latest call that a person edited, if it failed and no later call to its tool has succeeded. */
export function findFailedEdit(calls: RecordedCall[]): FailedEdit | undefined {
  const index = calls.findLastIndex(({ edited_from, result }) => edited_from && result);
  const { tool, arguments: args, edited_from, result } = calls[index] ?? {};
  if (!tool || !args || !edited_from || !result || result.ok || result.answered_by === "person")
    return undefined;
  if (calls.slice(index).some((later) => later.tool === tool && later.result?.ok)) return undefined;
  return { tool, arguments: args, edited_from, error: excerpt(result.text, RESULT_LENGTH_WITH_REQUEST) };
}
