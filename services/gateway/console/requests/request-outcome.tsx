import { escapeControlCharacters, excerpt, toVisibleJson } from "@tercet/base/browser";
import type { Closure, RequestRow } from "./rows.ts";

const DETAIL_LENGTH = 120;

/** Takes the place of a card's buttons, and says what became of the request and of this person's answer. */
export function RequestOutcome({ row }: { row: RequestRow }) {
  const { answer, closure } = row;
  const isLost = closure !== undefined && answer?.stage === "refused";
  const text = escapeControlCharacters(describeOutcome(row));
  return (
    <p class={isLost ? "outcome bad" : "outcome"} role="status">
      {text}
      {isLost && ` Your ${answer.choice} was not applied.`}
    </p>
  );
}

function describeOutcome({ answer, closure }: RequestRow): string {
  if (answer?.stage === "applied") return `You chose ${answer.choice}.`;
  if (closure) return describeClosure(closure);
  if (!answer || answer.stage === "refused") return "";
  return answer.stage === "queued"
    ? `Your ${answer.choice} is stored, and waits for an orchestrator.`
    : `Sending your ${answer.choice}…`;
}

const timeOf = (at: string) => new Date(at).toLocaleTimeString(undefined, { timeStyle: "short" });

function describeClosure(closure: Closure): string {
  switch (closure.state) {
    case "answered": {
      const { principal, choice, at, arguments: edited, text } = closure.answer;
      const edit = edited ? `, as edited: ${excerpt(toVisibleJson(edited), DETAIL_LENGTH)}` : "";
      const note = text ? ` Their note: “${excerpt(text, DETAIL_LENGTH)}”` : "";
      return `${principal} chose ${choice} at ${timeOf(at)}${edit}.${note}`;
    }
    case "expired":
      return `Nobody had answered by ${timeOf(closure.at)}, so it expired.`;
    case "withdrawn":
      return `Withdrawn at ${timeOf(closure.at)}. ${closure.reason}`;
    case "gone":
      return "Its run is no longer stored.";
  }
}
