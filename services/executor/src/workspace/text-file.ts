import { isUtf8 } from "node:buffer";
import { InputError } from "@tercet/base";

export interface TextFile {
  /** Without a byte order mark. */
  text: string;
  /** Other text, in the same encoding and with the same mark. */
  encode(text: string): Buffer;
}

const MARKED = [
  { mark: [0xef, 0xbb, 0xbf], encoding: "utf8", swap: false },
  { mark: [0xff, 0xfe], encoding: "utf16le", swap: false },
  { mark: [0xfe, 0xff], encoding: "utf16le", swap: true },
] as const;

/** `undefined` for a binary file. Encoding the same text gives the same bytes, so an edit changes only its own. */
export function decodeFile(bytes: Buffer): TextFile | undefined {
  for (const { mark, encoding, swap } of MARKED) {
    const body = Buffer.from(bytes.subarray(mark.length));
    const isWhole = encoding === "utf8" ? isUtf8(body) : body.length % 2 === 0;
    if (!isWhole || !mark.every((byte, index) => bytes[index] === byte)) continue;
    const ordered = (data: Buffer) => (swap ? data.swap16() : data);
    return {
      text: ordered(body).toString(encoding),
      encode: (text) => Buffer.concat([Buffer.from(mark), ordered(Buffer.from(text, encoding))]),
    };
  }
  if (bytes.includes(0)) return undefined;
  return isUtf8(bytes)
    ? { text: bytes.toString(), encode: (text) => Buffer.from(text) }
    : { text: bytes.toString("latin1"), encode: asLatin1 };
}

function asLatin1(text: string): Buffer {
  const bytes = Buffer.from(text, "latin1");
  if (bytes.toString("latin1") === text) return bytes;
  throw new InputError("The file is not UTF-8, and its encoding lacks a character of new_text.");
}

/** A model writes \n, whatever the file has. */
export function replaced(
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
