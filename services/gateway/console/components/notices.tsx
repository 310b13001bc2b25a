import { escapeControlCharacters } from "@tercet/base/browser";
import type { ComponentChildren } from "preact";
import type { Resource } from "../api/use-resource.ts";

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

/** Says why a resource has no data yet, or why its data may be out of date. */
export function LoadStatus({ of: { data, error } }: { of: Resource<unknown> }) {
  if (!error) return data === undefined ? <p class="quiet">Loading…</p> : null;
  const isTemporary = error.status === 0 || error.status >= 500;
  return (
    <Notice
      tone={isTemporary ? "warn" : "bad"}
    >{`${error.message}${isTemporary ? "\nTrying again." : ""}`}</Notice>
  );
}

export function EmptyState({ children }: { children: ComponentChildren }) {
  return <p class="card empty">{children}</p>;
}
