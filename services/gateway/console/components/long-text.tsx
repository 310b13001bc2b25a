import { escapeControlCharacters, type Json, toVisibleJson } from "@tercet/base/browser";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type PagedText, type TextSource, usePagedText } from "../api/use-paged-text.ts";
import { ActionError } from "./notices.tsx";

const HEAD_PATTERN = /^(.{0,600}(\r?\n|$)){0,12}.{0,600}/;
const TAIL_LINES = 10;
const TAIL_LENGTH = 1_200;
/** A notice about fewer characters than this would take more room than they do. */
const LEAST_LEFT_OUT = 200;

const Text = ({ of: text }: { of: string }) => <pre>{escapeControlCharacters(text.toWellFormed())}</pre>;

/** Shows a string as plain text, and any other value as JSON. */
export function JsonValue({ of: value }: { of: Json }) {
  const [showsAll, setShowsAll] = useState(false);
  const text = typeof value === "string" ? value : toVisibleJson(value, 2);
  if (showsAll) return <Text of={text} />;
  return <Preview beginning={text} end={text} length={text.length} onShowAll={() => setShowsAll(true)} />;
}

interface CutText {
  beginning: string;
  end: string;
  /** Of the whole text. */
  length: number;
}

/** Shows a text of which the gateway has sent only the two ends. */
export function LoadableText({ source, ...cut }: CutText & { source: TextSource }) {
  const paged = usePagedText(source);
  if (!paged.loaded) {
    return (
      <Preview {...cut} onShowAll={paged.loadMore}>
        <ActionError of={paged} />
      </Preview>
    );
  }
  return (
    <>
      <Text of={paged.loaded.text} />
      <LoadMore of={paged} />
      {paged.loaded.next_offset !== null && <Text of={tailOf(cut.end)} />}
    </>
  );
}

export function LoadMore({ of: paged }: { of: PagedText }) {
  const { loaded, isBusy, error, loadMore } = paged;
  const left = loaded ? loaded.length - (loaded.next_offset ?? loaded.length) : undefined;
  return (
    <>
      <ActionError of={paged} />
      {left !== 0 && (
        <button type="button" class="plain gap" aria-disabled={isBusy} onClick={loadMore}>
          {left
            ? `Load more: ${left.toLocaleString()} characters are left`
            : isBusy && !error
              ? "Loading…"
              : "Load it"}
        </button>
      )}
    </>
  );
}

const tailOf = (text: string) => text.slice(-TAIL_LENGTH).split("\n").slice(-TAIL_LINES).join("\n");

/** Both ends are shown, because a log has its outcome in its last lines. */
function Preview({
  beginning,
  end,
  length,
  onShowAll,
  children,
}: CutText & { onShowAll(): void; children?: ComponentChildren }) {
  const [head, tail] = [HEAD_PATTERN.exec(beginning)?.[0] ?? "", tailOf(end)];
  const leftOut = length - head.length - tail.length;
  if (leftOut < LEAST_LEFT_OUT) return <Text of={beginning} />;
  return (
    <>
      <Text of={head} />
      <button type="button" class="plain gap" onClick={onShowAll}>
        Show all: {leftOut.toLocaleString()} characters are left out here
      </button>
      {children}
      <Text of={tail} />
    </>
  );
}
