import { Cursor } from "./parameters.ts";
import type { TextPage } from "./schemas.ts";

const PAGE_LENGTH = 200_000;

export const Offset = Cursor.prefault("0").describe("The next_offset of the page before.");

/** A page ends at the end of a line, unless one line fills it, and never in half a character. */
export function pageOf(whole: string, offset: number): TextPage {
  const { length } = whole;
  if (offset + PAGE_LENGTH >= length) return { text: whole.slice(offset), next_offset: null, length };
  const piece = whole.slice(offset, offset + PAGE_LENGTH);
  const text = piece.slice(0, piece.lastIndexOf("\n") + 1) || piece.replace(/[\uD800-\uDBFF]$/, "");
  return { text, next_offset: offset + text.length, length };
}
