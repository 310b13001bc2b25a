import type { ComponentChildren } from "preact";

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
