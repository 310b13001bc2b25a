import { decodeText, InputError, markedEncodingOf } from "@tercet/base";

export interface TextFile {
  /** Without a byte order mark. */
  text: string;
  /** Encodes other text as this file was encoded, so that an edit changes no bytes but its own. */
  encode(text: string): Buffer;
}

/** Gives `undefined` for a binary file, and for text in an encoding that `decodeText` does not read. */
export function decodeFile(bytes: Buffer): TextFile | undefined {
  const text = decodeText(bytes);
  return text === undefined ? undefined : { text, encode: (edited) => encodeLike(bytes, edited) };
}

function encodeLike(original: Buffer, text: string): Buffer {
  const markedEncoding = markedEncodingOf(original);
  if (!markedEncoding) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, markedEncoding === "utf-8" ? "utf8" : "utf16le");
  return markedEncoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** A model writes `\n` whatever line endings the file has, so its text is converted for a file with CRLF. */
export function replaceText(
  text: string,
  { old_text, new_text, all }: { old_text: string; new_text: string; all?: boolean },
) {
  const withCrlf = (part: string) => part.replace(/\r?\n/g, "\r\n");
  const isCrlf = text.includes("\r\n") && text.includes(withCrlf(old_text));
  const pieces = text.split(isCrlf ? withCrlf(old_text) : old_text);
  const count = pieces.length - 1;
  if (count === 0)
    throw new InputError("old_text is not in the file. Read the file, and copy the text exactly.");
  if (count > 1 && !all)
    throw new InputError(`old_text is in the file ${count} times. Add the lines around it, or set all.`);
  return pieces.join(isCrlf ? withCrlf(new_text) : new_text);
}
