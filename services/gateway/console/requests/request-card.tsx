import { escapeControlCharacters } from "@tercet/base/browser";
import type { Choice, RequestView } from "@tercet/contracts";
import { isGatedCall } from "@tercet/run/wording";
import { useEffect, useRef } from "preact/hooks";
import type { AnswerBody } from "../../src/api/schemas.ts";
import { useRights } from "../api/rights.ts";
import { useAction } from "../api/use-action.ts";
import { underscoresToSpaces } from "../components/badge.tsx";
import { Notice } from "../components/notices.tsx";
import { Time } from "../components/values.tsx";
import { Link, withQuery } from "../router.tsx";
import { ArgumentList, ArgumentsEditor } from "./arguments.tsx";
import { parseDraft } from "./arguments-draft.ts";
import { RequestContext } from "./request-context.tsx";
import { formValuesOf, ServerQuestion } from "./server-question.tsx";
import type { RequestInput, RequestRow } from "./use-request-rows.ts";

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

/** The causes that a person must notice before reading the request. */
const CAUSE_LABELS: Partial<Record<RequestView["cause"], string>> = {
  harm: "harm was done",
  evidence: "evidence was not read",
  dropped_criterion: "drops a failing check",
};

interface RequestCardProps {
  row: RequestRow;
  /** The checkbox is absent for a request that cannot be answered together with others. */
  checkbox?: { checked: boolean; disabled: boolean; onChange(): void };
  onInput(work: RequestInput): void;
  sendAnswer(choice: AnswerBody): Promise<void>;
}

export function RequestCard({
  row: { request, isOpen, draft, formInput, note, answerSummary: answered },
  checkbox: box,
  onInput: write,
  sendAnswer: answer,
}: RequestCardProps) {
  const { id, run_id, kind, cause, step_id, call, summary, choices, raised_at, elicitation } = request;
  const isAlarming = isOpen && cause === "harm";
  const tone = isAlarming ? "bad" : isGatedCall(request) ? "person" : "warn";
  const badgeClass = `badge ${isOpen ? tone : "idle"}`;
  const { mayAnswer } = useRights();
  const answerAction = useAction();
  const card = useRef<HTMLElement>(null);
  const noteField = useRef<HTMLTextAreaElement>(null);
  const wantsNote = useRef(false);
  const hasNote = note !== undefined || !isGatedCall(request);
  useEffect(() => void (hasNote && wantsNote.current && noteField.current?.focus()), [hasNote]);

  async function sendChoice(choice: Choice) {
    const editedArguments =
      choice === "approve" && draft && call ? parseDraft(draft, call.arguments) : undefined;
    const isSendingForm = choice === "accept" && elicitation?.mode === "form";
    if (isSendingForm && !card.current?.querySelector("form")?.reportValidity()) return;
    const values = isSendingForm ? formValuesOf(elicitation.schema, formInput) : undefined;
    await answer({ choice, arguments: editedArguments, values });
    // An answered card hides its buttons. The focus moves to the card, so that the keyboard keeps its place.
    const { activeElement, body } = document;
    if (activeElement === body || card.current?.contains(activeElement))
      card.current?.focus({ preventScroll: true });
  }

  function addNote() {
    wantsNote.current = true;
    write({ note: "" });
  }

  return (
    <li>
      <article
        class={isOpen ? `request ${isAlarming ? "alarming" : ""}` : "request closed"}
        aria-label={`Request ${id} of ${run_id}`}
        ref={card}
        tabIndex={-1}
      >
        <div class="stack tight">
          <div class="row">
            {box && <input type="checkbox" aria-label={`Select ${id} of ${run_id}`} {...box} />}
            <span class={badgeClass}>{underscoresToSpaces(kind)}</span>
            {CAUSE_LABELS[cause] && <span class={badgeClass}>{CAUSE_LABELS[cause]}</span>}
            {call && (
              <code>
                <b>{escapeControlCharacters(call.tool)}</b>
              </code>
            )}
            <span class="quiet">
              {step_id && (
                <>
                  <Link href={withQuery(`/runs/${run_id}`, { step: step_id })}>{step_id}</Link> ·{" "}
                </>
              )}
              <Time at={raised_at} />
            </span>
          </div>
          <fieldset class="stack tight" disabled={!isOpen}>
            {call &&
              (draft ? (
                <ArgumentsEditor
                  original={call.arguments}
                  draft={draft}
                  onChange={(draft) => write({ draft })}
                />
              ) : (
                <ArgumentList of={call.arguments} />
              ))}
            {summary && (
              <p class="prose">
                <span class="quiet">{draft ? "Critic, before your edits:" : "Critic:"}</span>{" "}
                {escapeControlCharacters(summary)}
              </p>
            )}
            <RequestContext request={request} />
            {elicitation && (
              <ServerQuestion
                elicitation={elicitation}
                input={formInput}
                isEnabled={isOpen && mayAnswer}
                onInput={(formInput) => write({ formInput })}
              />
            )}
            {mayAnswer && hasNote && (
              <label>
                {kind === "clarification" ? "Your reply" : "Note for the run (optional)"}
                <textarea
                  rows={2}
                  ref={noteField}
                  value={note}
                  onInput={(event) => write({ note: event.currentTarget.value })}
                />
              </label>
            )}
          </fieldset>
          <Notice tone="bad">{answerAction.error}</Notice>
        </div>
        <div class="row actions">
          {mayAnswer && (
            <>
              {choices.map((choice) => (
                <button
                  key={choice}
                  type="button"
                  class={
                    choice === "approve" || choice === "reply" || (elicitation && choice === "accept")
                      ? "primary"
                      : undefined
                  }
                  aria-disabled={answerAction.isBusy}
                  onClick={() => isOpen && answerAction.run(() => sendChoice(choice))}
                >
                  {elicitation && choice === "accept"
                    ? ACCEPT_LABELS[elicitation.mode]
                    : CHOICE_LABELS[choice]}
                  {choice === "approve" && draft && " as edited"}
                </button>
              ))}
              {kind === "approval" && call && (
                <button
                  type="button"
                  onClick={() => write({ draft: draft ? undefined : { fields: new Map() } })}
                >
                  {draft ? "Discard edits" : "Edit"}
                </button>
              )}
              {!hasNote && (
                <button type="button" onClick={addNote}>
                  Note
                </button>
              )}
            </>
          )}
          <p role="status">{!isOpen && (answered ?? "No longer open")}</p>
        </div>
      </article>
    </li>
  );
}
