import type { Json } from "@tercet/contracts";
import { exactly, excerpt, safe } from "@tercet/contracts/wording";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Resource } from "./hooks.ts";
import { Link, withQuery } from "./router.tsx";

/** As much of a value as is shown at first. */
const OPENING = /^(.{0,600}(\n|$)){0,12}.{0,600}/;

const TONES = {
  good: ["succeeded", "accepted", "accept", "ok", "ready"],
  busy: ["running", "executing", "judging", "working", "plan", "replan"],
  person: ["waiting", "request", "answer", "unverified"],
  warn: [
    "retry",
    "escalate",
    "escalated",
    "partial",
    "skipped",
    "revise",
    "stalled",
    "backing off",
    "halted",
  ],
  bad: ["failed", "cancelled", "expired", "refused", "down"],
};

/** The class that gives a status or a verdict the colour that it has everywhere. */
export const toneOf = (word: string) =>
  Object.entries(TONES).find(([, words]) => words.includes(word))?.[0] ?? "idle";

export const spaced = (word: string) => word.replaceAll("_", " ");

export function Badge({ word }: { word: string }) {
  return <span class={`badge ${toneOf(word)}`}>{spaced(word)}</span>;
}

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
      {typeof children === "string" ? safe(children) : children}
    </p>
  );
}

/** Says why there is nothing yet, or why what is shown may be old. */
export function Trouble({ of: { data, error } }: { of: Resource<unknown> }) {
  if (!error) return data === undefined ? <p class="quiet">Loading…</p> : null;
  const mayPass = error.status === 0 || error.status >= 500;
  return (
    <Notice tone={mayPass ? "warn" : "bad"}>{`${error.message}${mayPass ? "\nTrying again." : ""}`}</Notice>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="card empty">{children}</p>;
}

export function Time({ at, clock = false }: { at: string; clock?: boolean }) {
  const date = new Date(at);
  const text = date.toLocaleString(
    undefined,
    clock ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" },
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

/** Text as it is, and anything else as JSON. */
export function Value({ of: value }: { of: Json }) {
  const [isWhole, setWhole] = useState(false);
  const text = typeof value === "string" ? safe(value) : exactly(value, 2);
  const opening = OPENING.exec(text)?.[0] ?? "";
  const isCut = !isWhole && opening.length < text.length;
  return (
    <>
      <pre>{isCut ? excerpt(text, opening.length) : text}</pre>
      {isCut && (
        <button type="button" class="plain" onClick={() => setWhole(true)}>
          Show all
        </button>
      )}
    </>
  );
}

export function Facts({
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

export function Pager({ address, next }: { address: URL; next: number | null }) {
  const to = (cursor: number | null) =>
    withQuery(address.pathname, { ...Object.fromEntries(address.searchParams), cursor });
  return (
    <p class="row">
      {address.searchParams.has("cursor") && (
        <Link class="button" href={to(null)}>
          First page
        </Link>
      )}
      {next !== null && (
        <Link class="button" href={to(next)}>
          Next page
        </Link>
      )}
    </p>
  );
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Tercet`;
  }, [title]);
}
