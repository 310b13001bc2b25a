import { escapeControlCharacters } from "@tercet/base/browser";
import type { Choice, RequestView } from "@tercet/contracts";
import { isGatedCall } from "@tercet/run/wording";
import { useEffect, useRef } from "preact/hooks";
import { messageOf } from "../api/fetch.ts";
import { useRights } from "../api/rights.ts";
import { underscoresToSpaces } from "../components/badge.tsx";
import { formValuesOf } from "../components/form-fields.tsx";
import { DismissibleNotice } from "../components/notices.tsx";
import { Time } from "../components/values.tsx";
import { Link, withQuery } from "../router.tsx";
import { confirmIfEnding, sendAnswer } from "./answering.ts";
import { ArgumentList, ArgumentsEditor } from "./arguments.tsx";
import { parseDraft } from "./arguments-draft.ts";
import { RequestChoices } from "./request-choices.tsx";
import { RequestContext } from "./request-context.tsx";
import { RequestOutcome } from "./request-outcome.tsx";
import { isAnswerable, isClosed, type RequestInput, type RequestRow, updateRow } from "./rows.ts";
import { ServerQuestion } from "./server-question.tsx";

/** The causes that a person must notice before reading the request. */
const CAUSE_LABELS: Partial<Record<RequestView["cause"], string>> = {
  harm: "harm was done",
  evidence: "evidence was not read",
  dropped_criterion: "drops a failing check",
  denied: "denied before",
  edit_failed: "an edit of it failed",
};

interface RequestCardProps {
  row: RequestRow;
  /** The checkbox is absent for a request that cannot be answered together with others. */
  checkbox?: { checked: boolean; disabled: boolean; onChange(): void };
  onAnswered(): void;
}

export function RequestCard({ row, checkbox: box, onAnswered }: RequestCardProps) {
  const { request, draft, formInput, note, error, inputKeptFrom } = row;
  const { id, run_id, kind, cause, step_id, call, summary, raised_at, elicitation } = request;
  const isOpen = !isClosed(row);
  const isAlarming = isOpen && cause === "harm";
  const tone = isAlarming ? "bad" : isGatedCall(request) ? "person" : "warn";
  const badgeClass = `badge ${isOpen ? tone : "idle"}`;
  const { mayAnswer } = useRights();
  const card = useRef<HTMLElement>(null);
  const noteField = useRef<HTMLTextAreaElement>(null);
  const wantsNote = useRef(false);
  const hasNote = note !== undefined || !isGatedCall(request);
  useEffect(() => void (hasNote && wantsNote.current && noteField.current?.focus()), [hasNote]);
  const write = (input: RequestInput) => isAnswerable(row) && updateRow(row, input);

  async function choose(choice: Choice) {
    const edited =
      choice === "approve" && row.draft && call ? parseDraft(row.draft, call.arguments) : undefined;
    const isSendingForm = choice === "accept" && elicitation?.mode === "form";
    if (isSendingForm && !card.current?.querySelector("form")?.reportValidity()) return;
    const values = isSendingForm ? formValuesOf(elicitation.schema, row.formInput) : undefined;
    if (!confirmIfEnding([row], choice)) return;
    // The buttons are about to be hidden. The focus moves to the card, so that the keyboard keeps its place.
    card.current?.focus({ preventScroll: true });
    await sendAnswer(row, { choice, arguments: edited, values });
    onAnswered();
  }

  function addNote() {
    wantsNote.current = true;
    write({ note: "" });
  }

  return (
    <li data-key={row.key}>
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
          <fieldset class="stack tight" disabled={!isAnswerable(row)}>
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
            {inputKeptFrom && (
              <p class="quiet">What you had typed for {inputKeptFrom}, which was withdrawn, is kept here.</p>
            )}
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
                isEnabled={isAnswerable(row) && mayAnswer}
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
          <DismissibleNotice
            tone="bad"
            text={isOpen ? error : undefined}
            onDismiss={() => updateRow(row, { error: undefined })}
          />
        </div>
        <div class="actions">
          {mayAnswer && (
            <RequestChoices
              row={row}
              onChoose={(choice) =>
                choose(choice).catch((cause: unknown) => updateRow(row, { error: messageOf(cause) }))
              }
            >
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
            </RequestChoices>
          )}
          <RequestOutcome row={row} />
        </div>
      </article>
    </li>
  );
}
