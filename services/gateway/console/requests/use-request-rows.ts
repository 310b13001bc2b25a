import type { InboxItem } from "@tercet/contracts";
import { useRef, useState } from "preact/hooks";
import type { ArgumentsDraft } from "./arguments-draft.ts";
import type { FormInput } from "./server-question.tsx";

/** What a person has typed into a request's card, and what they chose. */
export interface RequestInput {
  draft?: ArgumentsDraft;
  /** By field, for a tool server's form. */
  formInput?: FormInput;
  note?: string;
  answerSummary?: string;
}

export interface RequestRow extends RequestInput {
  key: string;
  request: InboxItem;
  isOpen: boolean;
}

/** The key includes the time, because a run's id can be used again and its requests then have the same ids. */
const keyOf = ({ run_id, id, raised_at }: InboxItem) => `${run_id} ${id} ${raised_at}`;

/** This map is outside any component, so that a person can visit another page and lose nothing that they typed. */
const inputByRequest = new Map<string, RequestInput>();

/**
 * Each request keeps its row after it closes, and new requests go last. If rows moved, a person who was about to press
 * Approve could approve a different request.
 */
export function useRequestRows(items: InboxItem[]) {
  const [, redraw] = useState({});
  const shownRequests = useRef(new Map<string, InboxItem>()).current;
  const listedKeys = new Set(items.map(keyOf));
  const isOpen = (key: string) => listedKeys.has(key) && !inputByRequest.get(key)?.answerSummary;
  const removeRows = (shouldRemove: (key: string) => boolean) => {
    for (const key of shownRequests.keys()) if (shouldRemove(key)) shownRequests.delete(key);
  };

  if (![...shownRequests.keys()].some(isOpen)) removeRows((key) => !inputByRequest.has(key));
  const runIds = items.map(({ run_id }) => run_id);
  for (const item of items.toSorted((a, b) => runIds.indexOf(a.run_id) - runIds.indexOf(b.run_id)))
    if (isOpen(keyOf(item))) shownRequests.set(keyOf(item), item);

  return {
    rows: [...shownRequests].map(
      ([key, request]): RequestRow => ({ key, request, isOpen: isOpen(key), ...inputByRequest.get(key) }),
    ),
    updateInput(key: string, input: RequestInput) {
      inputByRequest.set(key, { ...inputByRequest.get(key), ...input });
      redraw({});
    },
    clearClosed() {
      removeRows((key) => !isOpen(key));
      redraw({});
    },
  };
}
