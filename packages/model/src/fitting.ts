import { isJsonObject } from "@tercet/contracts";

/** Low, so that a size in bytes that fits also fits in tokens. */
export const BYTES_PER_TOKEN = 3;

const SMALLEST_TEXT_BYTES = 120;
const NOTICE_BYTES = 50;
/** How far over its size a part may be, and still keep its shape. */
const SLACK = 1.15;
const SMALLEST_SHARE_BYTES = { item: 400, field: 100 };

/** Says how what was left out at a path can be had, if it can. */
export type Remedy = (pointer: string, offset: number) => string;

const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value) ?? "");

/** The beginning and the end of a text, where results say most, and a notice of what is between them. */
export function split(text: string, bytes: number, remedy: (offset: number) => string = () => "") {
  const size = Buffer.byteLength(text);
  if (size <= bytes) return undefined;
  const kept = Math.floor((text.length * bytes) / size);
  let head = text.slice(0, Math.ceil(kept * 0.8)).replace(/[\uD800-\uDBFF]$/, "");
  let tail = text.slice(text.length - Math.floor(kept * 0.2)).replace(/^[\uDC00-\uDFFF]/, "");
  // Part of a line reads like a whole one, so it is dropped where that costs little.
  if (head.lastIndexOf("\n") > head.length * 0.8) head = head.slice(0, head.lastIndexOf("\n"));
  if (tail.indexOf("\n") < tail.length * 0.2) tail = tail.slice(tail.indexOf("\n") + 1);
  const missing = text.length - head.length - tail.length;
  return { head, notice: `[Left out: ${missing} of ${text.length} characters.${remedy(head.length)}]`, tail };
}

export function cut(text: string, bytes: number, remedy?: (offset: number) => string): string {
  const parts = split(text, bytes, remedy);
  return parts ? [parts.head, parts.notice, parts.tail].join("\n") : text;
}

/** A value of about this size, in the same shape where that fits. Small parts stay whole, and large ones share what is left. */
export function shrink(value: unknown, bytes: number, remedy: Remedy = () => "", pointer = ""): unknown {
  const size = sizeOf(value);
  if (size <= bytes) return value;
  if (typeof value === "string") {
    const forText = bytes - NOTICE_BYTES - remedy(pointer, size).length;
    const unescaped = (forText * Buffer.byteLength(value)) / size;
    return cut(value, Math.max(unescaped, SMALLEST_TEXT_BYTES), (offset) => remedy(pointer, offset));
  }
  if (!Array.isArray(value) && !isJsonObject(value)) return value;

  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(([key, part]) => ({
    key,
    part,
    size: sizeOf(part) + (isList ? 1 : key.length + 4),
  }));
  const { first, last } = ends(
    parts,
    pointer === "" ? Infinity : bytes,
    SMALLEST_SHARE_BYTES[isList ? "item" : "field"],
  );
  const share = shareOf(
    [...first, ...last].map((part) => part.size),
    bytes,
  );
  const fitted = ({ key, part }: (typeof parts)[number]) =>
    [
      key,
      shrink(part, share, remedy, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`),
    ] as const;
  const missing = parts.length - first.length - last.length;
  const notice = `[Left out: ${missing} of ${parts.length} ${isList ? "items" : "fields"}.${remedy(pointer, 0)}]`;
  const entries = [
    ...first.map(fitted),
    ...(missing > 0 ? [["…", notice] as const] : []),
    ...last.map(fitted),
  ];
  const shaped = isList ? entries.map(([, part]) => part) : Object.fromEntries(entries);
  // What each level keeps at the least multiplies, so a wide or deep value is cut as text.
  const fits = pointer === "" || sizeOf(shaped) <= bytes * SLACK;
  return fits ? shaped : shrink(JSON.stringify(value), bytes, () => remedy(pointer, 0), pointer);
}

/** As many parts from both ends as can each be given enough to mean something, and at least a few. */
function ends<T extends { size: number }>(parts: T[], bytes: number, smallestShare: number) {
  let [taken, spent] = [0, 0];
  for (; taken < parts.length && (spent < bytes || taken < 8); taken++) {
    const part = parts[taken % 2 === 0 ? taken / 2 : parts.length - (taken + 1) / 2];
    spent += Math.min(part?.size ?? 0, smallestShare);
  }
  return {
    first: parts.slice(0, Math.ceil(taken / 2)),
    last: parts.slice(parts.length - Math.floor(taken / 2)),
  };
}

/** The largest size that every part can be cut down to, for all of them to fit. */
function shareOf(sizes: number[], bytes: number): number {
  let left = bytes;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}
