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

// Making a format costs far more than using one.
const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const DATE_AND_TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Time({ at, clock: timeOnly = false }: { at: string; clock?: boolean }) {
  const text = (timeOnly ? TIME_FORMAT : DATE_AND_TIME_FORMAT).format(new Date(at));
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
