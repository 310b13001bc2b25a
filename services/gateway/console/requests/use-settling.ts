import { useLayoutEffect, useRef } from "preact/hooks";
import { type RequestRow, updateRow } from "./rows.ts";

/** Longer than a double click, and than it takes to stop a finger that is on its way. */
const SETTLING_MS = 1_000;
/** This is less than a button's height, so a smaller move leaves the same button under a finger. */
const HARMLESS_MOVE_PX = 24;

/**
 * Keeps a card from taking clicks for a moment after it has arrived, or has been moved by a change of the page. Returns the
 * ref for the element that holds the cards, each of which must have its row's key as `data-key`.
 */
export function useSettling(rows: RequestRow[], arrivals: RequestRow[]) {
  const element = useRef<HTMLDivElement>(null);
  // The page is still as it was drawn last time.
  const topsBefore = measureTops(element.current);
  useLayoutEffect(() => {
    const tops = measureTops(element.current);
    const hasMoved = ({ key }: RequestRow) =>
      topsBefore.has(key) && Math.abs((tops.get(key) ?? 0) - (topsBefore.get(key) ?? 0)) > HARMLESS_MOVE_PX;
    const unsettled = [...arrivals, ...rows.filter(hasMoved)];
    if (unsettled.length === 0) return;
    const countMove = (step: number) => {
      for (const row of unsettled) updateRow(row, { recentMoves: (row.recentMoves ?? 0) + step });
    };
    countMove(1);
    setTimeout(countMove, SETTLING_MS, -1);
  });
  return element;
}

function measureTops(list: HTMLElement | null): Map<string | undefined, number> {
  const cards = [...(list?.querySelectorAll<HTMLElement>("[data-key]") ?? [])];
  return new Map(cards.map((card) => [card.dataset.key, card.getBoundingClientRect().top + scrollY]));
}
