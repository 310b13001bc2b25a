import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** The encoding that the bytes' byte order mark names, if they start with one. */
export const markedEncodingOf = (bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" | null =>
  getBOMEncoding(bytes);

/**
 * Decodes UTF-8, or UTF-16 that starts with a byte order mark, as Windows programs save it. Gives `undefined` for
 * anything else, because a guess could change the text silently.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    // A zero byte is valid Unicode, but only binary data and other encodings have any.
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}
