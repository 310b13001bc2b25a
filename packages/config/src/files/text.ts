import { readFileSync } from "node:fs";
import { decodeText, InputError, messageOf } from "@tercet/base";

export interface TextFile {
  /** With `\n` line endings and no byte-order mark. */
  text: string;
  /** Set when the encoding had to be guessed, so that the person can be told. */
  notice?: string;
}

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
};

export function readTextFile(path: string): TextFile {
  try {
    return decodeSavedFile(readFileSync(path), path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const code = error instanceof Error && "code" in error ? String(error.code) : "";
    throw new InputError(`Cannot read ${path}: ${REASONS[code] ?? messageOf(error)}.`);
  }
}

/** The one place where a file that a person saved becomes text. */
export function decodeSavedFile(bytes: Uint8Array, name: string): TextFile {
  const unicode = decodeText(bytes);
  const text = unicode ?? decodeWestern(bytes);
  if (text === undefined) throw new InputError(`${name} is not text in a known encoding. Save it as UTF-8.`);
  return {
    // DOS tools end a file with Ctrl-Z.
    text: text.replace(/\r\n?/g, "\n").replace(/\cZ\s*$/, ""),
    notice: unicode === undefined ? `${name} is not UTF-8, and was read as Windows-1252.` : undefined,
  };
}

/** Western text has a few accents among ASCII. Other scripts, and damaged UTF-8, have runs of high bytes. */
function decodeWestern(bytes: Uint8Array): string | undefined {
  const raw = Buffer.from(bytes).toString("latin1");
  if (raw.includes("\0") || /[\x80-\xff]{4}|[\xc2\xc3][\x80-\xbf]|\xe2\x80|^\xef\xbb\xbf/.test(raw))
    return undefined;
  // Without `stream`, some Node versions decode this as Latin-1, and lose the euro sign.
  return new TextDecoder("windows-1252").decode(bytes, { stream: true });
}
