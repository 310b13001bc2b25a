import type { InboxItem } from "@tercet/contracts";
import { useRef, useState } from "preact/hooks";
import type { Draft } from "./drafts.ts";

/** What a person has written about a request, and what they chose. */
export interface Work {
  draft?: Draft;
  note?: string;
  answered?: string;
}

export interface Slot extends Work {
  key: string;
  request: InboxItem;
  isOpen: boolean;
}

/** A run's id can be used again, and its requests' with it. */
const keyOf = ({ run_id, id, raised_at }: InboxItem) => `${run_id} ${id} ${raised_at}`;

/** Outlasts a page, so that a look at the step loses nothing. */
const written = new Map<string, Work>();

/**
 * Each request keeps its place after it closes, and new ones go last. Otherwise another's Approve would move under a
 * finger that is on its way.
 */
export function useDesk(items: InboxItem[]) {
  const [, redraw] = useState({});
  const seen = useRef(new Map<string, InboxItem>()).current;
  const listed = new Set(items.map(keyOf));
  const isOpen = (key: string) => listed.has(key) && !written.get(key)?.answered;
  const forget = (isDone: (key: string) => boolean) => {
    for (const key of seen.keys()) if (isDone(key)) seen.delete(key);
  };

  if (![...seen.keys()].some(isOpen)) forget((key) => !written.has(key));
  const runs = items.map(({ run_id }) => run_id);
  for (const item of items.toSorted((a, b) => runs.indexOf(a.run_id) - runs.indexOf(b.run_id)))
    if (isOpen(keyOf(item))) seen.set(keyOf(item), item);

  return {
    slots: [...seen].map(
      ([key, request]): Slot => ({ key, request, isOpen: isOpen(key), ...written.get(key) }),
    ),
    write(key: string, work: Work) {
      written.set(key, { ...written.get(key), ...work });
      redraw({});
    },
    clearClosed() {
      forget((key) => !isOpen(key));
      redraw({});
    },
  };
}
