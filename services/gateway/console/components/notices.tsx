import { escapeControlCharacters } from "@tercet/base/browser";
import type { ComponentChildren } from "preact";
import type { CommandAction } from "../api/commands.ts";
import type { Action } from "../api/use-action.ts";
import type { Resource } from "../api/use-resource.ts";
import { useOutages, useUnseenFailures } from "../state/page-problems.ts";

export function Notice({
  tone,
  children,
}: {
  tone: "bad" | "warn" | "idle" | "good";
  children: ComponentChildren;
}) {
  if (!children) return null;
  return (
    <p class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {typeof children === "string" ? escapeControlCharacters(children) : children}
    </p>
  );
}

export function HarmNotice({ harm }: { harm: string | undefined }) {
  return <Notice tone="bad">{harm && `A harmful change was made: ${harm}`}</Notice>;
}

export function DismissibleNotice({
  tone,
  text,
  onDismiss,
}: {
  tone: "bad" | "warn";
  text?: string;
  onDismiss(): void;
}) {
  return (
    <Notice tone={tone}>
      {text && (
        <>
          <span>{escapeControlCharacters(text)}</span>
          <button type="button" class="plain dismiss" aria-label="Dismiss" onClick={onDismiss}>
            ✕
          </button>
        </>
      )}
    </Notice>
  );
}

export function ActionError({ of: { error, dismissError } }: { of: Action }) {
  return <DismissibleNotice tone="bad" text={error} onDismiss={dismissError} />;
}

/** `subject` is what was sent, such as "The message". */
export function CommandStatus({ of: command, subject }: { of: CommandAction; subject: string }) {
  return (
    <>
      <ActionError of={command} />
      <Notice tone="warn">
        {command.isQueued && `${subject} is stored, and waits for an orchestrator.`}
      </Notice>
    </>
  );
}

/** It lies over the page, so that nothing moves when it comes or goes. */
export function ProblemBanner() {
  const [outages, failures] = [useOutages(), useUnseenFailures()];
  const [outage, failure] = [outages.messages.join("\n"), failures.messages.join("\n")];
  return (
    <div class="banner">
      <DismissibleNotice tone="warn" text={outage && `${outage} Trying again.`} onDismiss={outages.dismiss} />
      <DismissibleNotice
        tone="bad"
        text={failure && `What you sent from another page has failed. ${failure}`}
        onDismiss={failures.dismiss}
      />
    </div>
  );
}

/** Says why a resource has no data. An outage is left to the banner. */
export function LoadStatus({ of: { data, error } }: { of: Resource<unknown> }) {
  if (error && !error.isOutage) return <Notice tone="bad">{error.message}</Notice>;
  return data === undefined ? <p class="quiet">Loading…</p> : null;
}

export function EmptyState({ children }: { children: ComponentChildren }) {
  return <p class="card empty">{children}</p>;
}
