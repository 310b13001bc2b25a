import { readFileSync } from "node:fs";
import { decodeText, errorCodeOf, InputError, messageOf } from "@tercet/base";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission was denied",
};

export function readTextFile(path: string): string {
  try {
    return decodeSavedFile(readFileSync(path), path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot read ${path}: ${REASONS[errorCodeOf(error) ?? ""] ?? messageOf(error)}.`);
  }
}

/** Decodes a config, goal or suite file, giving `\n` line endings and no byte order mark. */
export function decodeSavedFile(bytes: Uint8Array, name: string): string {
  const text = decodeText(bytes);
  if (text === undefined)
    throw new InputError(`${name} is not UTF-8, nor UTF-16 with a byte order mark. Save it as UTF-8.`);
  // Some tools add a byte order mark to a file that already has one, and DOS tools end a file with Ctrl-Z.
  return text.replace(/^\uFEFF+|\cZ\s*$/g, "").replace(/\r\n?/g, "\n");
}
