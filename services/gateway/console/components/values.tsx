import { escapeControlCharacters, excerpt, type Json, toVisibleJson } from "@tercet/base/browser";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

/** Matches the part of a value that is shown before a person presses "Show all". */
const PREVIEW_PATTERN = /^(.{0,600}(\n|$)){0,12}.{0,600}/;

/** Shows a string as plain text, and any other value as JSON. */
export function JsonValue({ of: value }: { of: Json }) {
  const [showsAll, setShowsAll] = useState(false);
  const text = typeof value === "string" ? escapeControlCharacters(value) : toVisibleJson(value, 2);
  const preview = PREVIEW_PATTERN.exec(text)?.[0] ?? "";
  const isCut = !showsAll && preview.length < text.length;
  return (
    <>
      <pre>{isCut ? excerpt(text, preview.length) : text}</pre>
      {isCut && (
        <button type="button" class="plain" onClick={() => setShowsAll(true)}>
          Show all
        </button>
      )}
    </>
  );
}

export function FactList({
  of: facts,
  kind = "facts",
}: {
  of: [name: string, value: ComponentChildren][];
  kind?: "facts" | "fields";
}) {
  return (
    <dl class={kind}>
      {facts.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Time({ at, clock: timeOnly = false }: { at: string; clock?: boolean }) {
  const date = new Date(at);
  const text = date.toLocaleString(
    undefined,
    timeOnly ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" },
  );
  return <time dateTime={at}>{text}</time>;
}

export function Progress({ done, total }: { done: number; total: number }) {
  return (
    <span class="progress">
      <progress value={done} max={Math.max(total, 1)} aria-label="Steps done" />
      {done}/{total}
    </span>
  );
}
