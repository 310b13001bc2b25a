import { decodeText, InputError, markedEncodingOf } from "@tercet/base";
import { lineEndingAt, linesOf, withLineEndingsOf } from "./line-endings.ts";
import { hasLineNumber } from "./line-numbers.ts";

export interface TextFile {
  /** Without a byte order mark. */
  text: string;
  /** Encodes other text as this file was encoded, so that an edit changes no bytes but its own. */
  encode(text: string): Buffer;
}

export const NEW_TEXT_FILE: TextFile = { text: "", encode: (text) => encodeLike(Buffer.alloc(0), text) };

/** Gives `undefined` for a binary file, and for text in an encoding that `decodeText` does not read. */
export function decodeFile(bytes: Buffer): TextFile | undefined {
  const text = decodeText(bytes);
  return text === undefined ? undefined : { text, encode: (edited) => encodeLike(bytes, edited) };
}

function encodeLike(original: Buffer, text: string): Buffer {
  if (!text.isWellFormed())
    throw new InputError("The new text has half of a surrogate pair, which no encoding can store.");
  const markedEncoding = markedEncodingOf(original);
  if (!markedEncoding) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, markedEncoding === "utf-8" ? "utf8" : "utf16le");
  return markedEncoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** The bytes of a file whose whole text is replaced, with its encoding, its byte order mark and its line endings. */
export function replaceWholeText({ text, encode }: TextFile, content: string): Buffer {
  const hasMark = encode("").length > 0;
  const newText = hasMark && !text.startsWith("\uFEFF") ? content.replace(/^\uFEFF/, "") : content;
  return encode(withLineEndingsOf(text, newText, "\n"));
}

interface Edit {
  old_text: string;
  new_text: string;
  all?: boolean;
  verbatim?: boolean;
}

/** Unless the edit is verbatim, `\n` and `\r\n` match each other, and the new text takes the file's line endings. */
export function replaceText(text: string, { old_text, new_text, all, verbatim }: Edit): string {
  const tolerantMatches = verbatim ? [] : findWithAnyLineEndings(text, old_text);
  const matches = tolerantMatches.length > 0 ? tolerantMatches : findExactly(text, old_text);
  if (matches.length === 0) {
    const advice = linesOf(old_text).some(hasLineNumber)
      ? "Leave out the line numbers, which are no part of the file."
      : "Read the file, and copy the text exactly.";
    throw new InputError(`old_text is not in the file. ${advice}`);
  }
  if (matches.length > 1 && !all)
    throw new InputError(
      `old_text is in the file ${matches.length} times. Add the lines around it, or set all.`,
    );
  const replacementFor = ({ start, end }: Match) =>
    verbatim || !new_text.includes("\n")
      ? new_text
      : withLineEndingsOf(text.slice(start, end), new_text, lineEndingAt(text, end));
  const pieces = matches.map(
    (match, index) => text.slice(matches[index - 1]?.end, match.start) + replacementFor(match),
  );
  return pieces.join("") + text.slice(matches.at(-1)?.end);
}

interface Match {
  start: number;
  end: number;
}

function findExactly(text: string, part: string): Match[] {
  const matches: Match[] = [];
  for (let start = text.indexOf(part); start >= 0; start = text.indexOf(part, start + part.length))
    matches.push({ start, end: start + part.length });
  return matches;
}

function findWithAnyLineEndings(text: string, part: string): Match[] {
  const withLf = (some: string) => some.replaceAll("\r\n", "\n");
  // The matches are in order, so one pass over the text finds where each of them is among the carriage returns.
  let [offset, offsetWithLf] = [0, 0];
  const advanceTo = (target: number) => {
    for (; offsetWithLf < target; offsetWithLf++) offset += text.startsWith("\r\n", offset) ? 2 : 1;
    return offset;
  };
  return findExactly(withLf(text), withLf(part)).map(({ start, end }) => ({
    start: advanceTo(start),
    end: advanceTo(end),
  }));
}
