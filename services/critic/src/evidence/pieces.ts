import { excerpt, isJsonObject } from "@tercet/base";

const LABEL_LENGTH = 100;
/** Room for the label of a piece, in which a character may take up to six bytes as JSON. */
const LABEL_BYTES = 6 * LABEL_LENGTH + 50;

/** The size of a value in a prompt, where `</` is escaped. */
export function sizeOf(value: unknown): number {
  return Buffer.byteLength((JSON.stringify(value) ?? "").replaceAll("</", "<\\/"));
}

/**
 * Cuts a value into pieces of at most `bytes`, and leaves nothing out. Each piece of an object repeats the object's
 * small fields, so that a piece of a long result still says which call it is from.
 */
export function piecesOf(value: unknown, bytes: number): unknown[] {
  if (sizeOf(value) <= bytes) return [value];
  const fields = isJsonObject(value) ? Object.entries(value) : [];
  const isSmall = ([, field]: [string, unknown]) => sizeOf(field) <= bytes / 20;
  const smallFields = Object.fromEntries(fields.filter(isSmall));
  const largeFields = fields.filter((field) => !isSmall(field));
  const sharedBytes = sizeOf([smallFields, largeFields.map(([name]) => name)]);
  if (fields.length === 0 || sharedBytes > bytes / 4) return textPiecesOf(value, bytes);
  return largeFields.flatMap(([name, field]) => {
    const room = bytes - sharedBytes;
    const pieces = sizeOf(field) <= room ? [field] : textPiecesOf(field, room);
    return pieces.map((piece) => ({ ...smallFields, [name]: piece }));
  });
}

function textPiecesOf(value: unknown, bytes: number): string[] {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const slices: string[] = [];
  for (let start = 0; start < text.length; start += slices.at(-1)?.length ?? 0)
    slices.push(firstSliceOf(text.slice(start, start + bytes), Math.max(bytes - LABEL_BYTES, bytes / 2)));
  const label = excerpt(text.slice(0, 2 * LABEL_LENGTH).split("\n", 1)[0] ?? "", LABEL_LENGTH);
  return slices.map(
    (slice, index) =>
      `[Piece ${index + 1} of ${slices.length}${index > 0 ? `, of the text that starts: ${label}` : ""}]\n${slice}`,
  );
}

/** As much of the text's beginning as fits. It ends with a whole line if that loses little, or else a whole word. */
function firstSliceOf(text: string, bytes: number): string {
  let slice = text;
  for (let size = sizeOf(slice); size > bytes && slice.length > 2; size = sizeOf(slice))
    slice = slice.slice(0, Math.max(Math.floor((slice.length * bytes) / size), 2));
  if (slice === text) return text;
  const end = ["\n", "},", ",", " "]
    .map((mark) => slice.lastIndexOf(mark) + mark.length)
    .find((at) => at > slice.length * 0.9);
  return slice.slice(0, end).replace(/[\uD800-\uDBFF]$/, "");
}
