import type { InboxItem } from "@tercet/contracts";
import { useEffect, useRef, useState } from "preact/hooks";
import { scrollToRestore } from "../router.tsx";
import { useRedrawOn } from "../state/changes.ts";
import {
  hasInput,
  isBeingAnswered,
  isClosed,
  lookUpClosure,
  moveInputToReplacements,
  type RequestRow,
  rowByKey,
  rowChanges,
  rowOf,
  wasRefused,
} from "./rows.ts";
import { useSettling } from "./use-settling.ts";

/** A page that is left open for days would otherwise grow without end. */
const MAX_CLOSED_ROWS = 500;

const rowsByList = new Map<string, Set<RequestRow>>();

/**
 * Each request keeps its row after it closes, and new requests go last. If rows moved, a person who was about to press
 * Approve could approve a different request. `items` are the open requests, or `undefined` until they have been loaded.
 */
export function useRequestList(listId: string, items: InboxItem[] | undefined) {
  useRedrawOn(rowChanges);
  const [shown] = useState(() => openList(listId));
  const hasBeenFilled = useRef(false);

  const runIds = [...new Set(items?.map(({ run_id }) => run_id))];
  const listed = (items ?? [])
    .toSorted((a, b) => runIds.indexOf(a.run_id) - runIds.indexOf(b.run_id))
    .map(rowOf);
  const arrivals = listed.filter((row) => !shown.has(row) && !isClosed(row));
  for (const row of arrivals) shown.add(row);
  const element = useSettling([...shown], hasBeenFilled.current ? arrivals : []);
  hasBeenFilled.current ||= items !== undefined;

  function clearClosed() {
    removeRows(shown, isClosed);
    rowChanges.notify();
  }

  useEffect(() => {
    if (!items) return;
    const stillListed = new Set(listed);
    for (const row of shown) if (!stillListed.has(row)) void lookUpClosure(row);
    moveInputToReplacements();
    if ([...shown].filter(isClosed).length > MAX_CLOSED_ROWS) clearClosed();
  }, [items]);

  return { rows: [...shown], element, clearClosed };
}

/** Back shows the list as it was left. Any other visit keeps only the rows that the person has not seen the end of. */
function openList(listId: string): Set<RequestRow> {
  const shown = rowsByList.get(listId) ?? new Set();
  rowsByList.set(listId, shown);
  const isUnfinished = (row: RequestRow) =>
    row.answer?.stage !== "applied" && (hasInput(row) || isBeingAnswered(row) || wasRefused(row));
  if (scrollToRestore() === undefined) removeRows(shown, (row) => !isUnfinished(row));
  return shown;
}

function removeRows(shown: Set<RequestRow>, shouldGo: (row: RequestRow) => boolean): void {
  for (const row of [...shown].filter(shouldGo)) {
    shown.delete(row);
    // A row that was answered here is remembered, since a list that was read just before may still have its request.
    const isWanted = row.isSelected || row.answer || [...rowsByList.values()].some((rows) => rows.has(row));
    if (!isWanted) rowByKey.delete(row.key);
  }
}
