import type { Choice } from "@tercet/contracts";
import { isGatedCall, safe } from "@tercet/contracts/wording";
import { useEffect, useRef } from "preact/hooks";
import type { GivenChoice } from "../../src/api/commands.ts";
import { useRights } from "../api.ts";
import { useAction } from "../hooks.ts";
import { Notice, spaced, Time } from "../parts.tsx";
import { Link, withQuery } from "../router.tsx";
import { Arguments, ArgumentsEditor } from "./arguments.tsx";
import { Background } from "./background.tsx";
import type { Slot, Work } from "./desk.ts";
import { argumentsOf } from "./drafts.ts";

const LABELS: Record<Choice, string> = {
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
};

interface CardProps {
  slot: Slot;
  /** Absent for a request that cannot be answered with others. */
  box?: { checked: boolean; disabled: boolean; onChange(): void };
  write(work: Work): void;
  answer(choice: GivenChoice): Promise<void>;
}

export function RequestCard({
  slot: { request, isOpen, draft, note, answered },
  box,
  write,
  answer,
}: CardProps) {
  const { id, run_id, kind, step_id, call, choices, raised_at } = request;
  const { mayAnswer } = useRights();
  const answering = useAction();
  const card = useRef<HTMLElement>(null);
  const noteField = useRef<HTMLTextAreaElement>(null);
  const wantsNote = useRef(false);
  const hasNote = note !== undefined || !isGatedCall(request);
  useEffect(() => void (hasNote && wantsNote.current && noteField.current?.focus()), [hasNote]);

  async function choose(choice: Choice) {
    const edited = choice === "approve" && draft && call ? argumentsOf(draft, call.arguments) : undefined;
    await answer({ choice, arguments: edited });
    // Its buttons go, and the keyboard would lose its place with them.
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
        class={isOpen ? "request" : "request closed"}
        aria-label={`Request ${id} of ${run_id}`}
        ref={card}
        tabIndex={-1}
      >
        <div class="stack tight">
          <div class="row">
            {box && <input type="checkbox" aria-label={`Select ${id} of ${run_id}`} {...box} />}
            <span class={`badge ${isOpen ? (isGatedCall(request) ? "person" : "warn") : "idle"}`}>
              {spaced(kind)}
            </span>
            {call && (
              <code>
                <b>{safe(call.tool)}</b>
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
                <Arguments of={call.arguments} />
              ))}
            <Background request={request} />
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
          <Notice tone="bad">{answering.error}</Notice>
        </div>
        <div class="row actions">
          {mayAnswer && (
            <>
              {choices.map((choice) => (
                <button
                  key={choice}
                  type="button"
                  class={choice === "approve" || choice === "reply" ? "primary" : undefined}
                  aria-disabled={answering.isBusy}
                  onClick={() => isOpen && answering.run(() => choose(choice))}
                >
                  {LABELS[choice]}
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
