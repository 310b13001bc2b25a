import type { Choice, RequestView } from "@tercet/contracts";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { isAnswerable, type RequestRow } from "./rows.ts";

const CHOICE_LABELS: Record<Choice, string> = {
  approve: "Approve",
  deny: "Deny",
  reply: "Reply",
  retry: "Retry",
  replan: "Replan",
  accept: "Accept as it is",
  skip: "Skip the step",
  fail: "Fail the run",
  done: "It was done",
  repeat: "Repeat the call",
  decline: "Decline",
  cancel: "Cancel the call",
};

const ACCEPT_LABELS = { form: "Send the form", link: "I have opened the link" };

function labelOf(choice: Choice, { elicitation, cause }: RequestView): string {
  if (choice === "accept" && elicitation) return ACCEPT_LABELS[elicitation.mode];
  return choice === "accept" && (cause === "message" || cause === "restored")
    ? "Carry on"
    : CHOICE_LABELS[choice];
}

interface RequestChoicesProps {
  row: RequestRow;
  onChoose(choice: Choice): void;
  /** Further buttons. */
  children: ComponentChildren;
}

/** A button for each choice, and what each will do. They keep their room when they are hidden, so that no card moves. */
export function RequestChoices({ row, onChoose, children }: RequestChoicesProps) {
  const { request, draft, recentMoves } = row;
  const id = useId();
  const isPrimary = (choice: Choice) =>
    choice === "approve" || choice === "reply" || (request.elicitation && choice === "accept");
  // The keyboard's focus stays with its button, so only a pointer can land on the wrong card.
  const isMeant = ({ detail: clicks }: MouseEvent) => isAnswerable(row) && !(row.recentMoves && clicks > 0);
  return (
    <div class={isAnswerable(row) ? "choices" : "choices unavailable"}>
      <div class="row">
        {request.choices.map((choice) => (
          <button
            key={choice}
            type="button"
            class={isPrimary(choice) ? "primary" : undefined}
            aria-disabled={Boolean(recentMoves)}
            aria-describedby={`${id}-${choice}`}
            onClick={(event) => isMeant(event) && onChoose(choice)}
          >
            {labelOf(choice, request)}
            {choice === "approve" && draft && " as edited"}
          </button>
        ))}
        {children}
      </div>
      <ul class="effects quiet">
        {request.effects.map(({ choice, text }) => (
          <li key={choice}>
            <b>{labelOf(choice, request)}:</b> <span id={`${id}-${choice}`}>{text}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
