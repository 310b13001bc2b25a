import { escapePointerToken, isJsonObject } from "@tercet/base";

/**
 * The estimate is deliberately low, so that a text that fits a limit in bytes also fits the limit in tokens.
 */
export const BYTES_PER_TOKEN = 3;

const SMALLEST_TEXT_BYTES = 120;
const NOTICE_BYTES = 50;
/** A shortened list or object may exceed its size by this factor and still keep its shape. */
const OVERSIZE_ALLOWANCE = 1.15;
const SMALLEST_SHARE_BYTES = { item: 400, field: 100 };

/**
 * Returns the sentence that tells the model how to read what was left out at a JSON pointer, or "" if it
 * cannot.
 */
export type ReadMoreHint = (pointer: string, offset: number) => string;

const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value) ?? "");

/**
 * Splits a text that is too long into its beginning, a notice of what is left out, and its end. The two ends
 * are kept because results say most there. Returns `undefined` if the text fits.
 */
export function splitAroundOmission(
  text: string,
  bytes: number,
  readMoreHint: (offset: number) => string = () => "",
) {
  const size = Buffer.byteLength(text);
  if (size <= bytes) return undefined;
  const keptCharacters = Math.floor((text.length * bytes) / size);
  let head = text.slice(0, Math.ceil(keptCharacters * 0.8)).replace(/[\uD800-\uDBFF]$/, "");
  let tail = text.slice(text.length - Math.floor(keptCharacters * 0.2)).replace(/^[\uDC00-\uDFFF]/, "");
  // Part of a line can be mistaken for a whole line, so a partial line is dropped if that loses little.
  if (head.lastIndexOf("\n") > head.length * 0.8) head = head.slice(0, head.lastIndexOf("\n"));
  if (tail.indexOf("\n") < tail.length * 0.2) tail = tail.slice(tail.indexOf("\n") + 1);
  const missing = text.length - head.length - tail.length;
  return {
    head,
    notice: `[Left out: ${missing} of ${text.length} characters.${readMoreHint(head.length)}]`,
    tail,
  };
}

export function shortenText(text: string, bytes: number, readMoreHint?: (offset: number) => string): string {
  const parts = splitAroundOmission(text, bytes, readMoreHint);
  return parts ? [parts.head, parts.notice, parts.tail].join("\n") : text;
}

/**
 * Shortens a value to about `bytes`, keeping its shape where possible. Small parts stay whole, and the large
 * parts share the remaining bytes.
 */
export function shortenValue(
  value: unknown,
  bytes: number,
  readMoreHint: ReadMoreHint = () => "",
  pointer = "",
): unknown {
  const size = sizeOf(value);
  if (size <= bytes) return value;
  if (typeof value === "string") {
    const bytesForText = bytes - NOTICE_BYTES - readMoreHint(pointer, size).length;
    const unescaped = (bytesForText * Buffer.byteLength(value)) / size;
    return shortenText(value, Math.max(unescaped, SMALLEST_TEXT_BYTES), (offset) =>
      readMoreHint(pointer, offset),
    );
  }
  if (!Array.isArray(value) && !isJsonObject(value)) return value;

  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(([key, part]) => ({
    key,
    part,
    size: sizeOf(part) + (isList ? 1 : key.length + 4),
  }));
  const { first, last } = partsFromBothEnds(
    parts,
    pointer === "" ? Infinity : bytes,
    SMALLEST_SHARE_BYTES[isList ? "item" : "field"],
  );
  const share = largestEqualShare(
    [...first, ...last].map((part) => part.size),
    bytes,
  );
  const shortenPart = ({ key, part }: (typeof parts)[number]) =>
    [key, shortenValue(part, share, readMoreHint, `${pointer}/${escapePointerToken(key)}`)] as const;
  const missing = parts.length - first.length - last.length;
  const notice = `[Left out: ${missing} of ${parts.length} ${isList ? "items" : "fields"}.${readMoreHint(pointer, 0)}]`;
  const entries = [
    ...first.map(shortenPart),
    ...(missing > 0 ? [["…", notice] as const] : []),
    ...last.map(shortenPart),
  ];
  const shortened = isList ? entries.map(([, part]) => part) : Object.fromEntries(entries);
  // Each level keeps a minimum number of parts, and those minimums multiply. So a very wide or deep value may
  // still be too large, and is then shortened as text.
  const fits = pointer === "" || sizeOf(shortened) <= bytes * OVERSIZE_ALLOWANCE;
  return fits
    ? shortened
    : shortenValue(JSON.stringify(value), bytes, () => readMoreHint(pointer, 0), pointer);
}

/**
 * Picks as many parts from both ends as can each be given `smallestShare` bytes, and always at least a few.
 */
function partsFromBothEnds<T extends { size: number }>(parts: T[], bytes: number, smallestShare: number) {
  let [keptCount, keptBytes] = [0, 0];
  for (; keptCount < parts.length && (keptBytes < bytes || keptCount < 8); keptCount++) {
    const part = parts[keptCount % 2 === 0 ? keptCount / 2 : parts.length - (keptCount + 1) / 2];
    keptBytes += Math.min(part?.size ?? 0, smallestShare);
  }
  return {
    first: parts.slice(0, Math.ceil(keptCount / 2)),
    last: parts.slice(parts.length - Math.floor(keptCount / 2)),
  };
}

/** The largest limit on each part's size with which all the parts together fit in `bytes`. */
function largestEqualShare(sizes: number[], bytes: number): number {
  let bytesLeft = bytes;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = bytesLeft / (sizes.length - index);
    if (size > share) return share;
    bytesLeft -= size;
  }
  return Infinity;
}
