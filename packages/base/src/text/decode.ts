/**
 * Decodes UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Gives `undefined` for
 * anything else, because a wrong guess would change the text silently.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const encoding = sniffEncoding(bytes);
    const text = encoding.startsWith("utf-32")
      ? decodeUtf32(bytes, encoding === "utf-32le")
      : new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text.replace(/^\uFEFF+/, "");
  } catch {
    return undefined;
  }
}

// Without a mark, the zero bytes of a first ASCII character tell the encodings apart.
function sniffEncoding([a, b, c, d]: Uint8Array): string {
  const littleEndian = (a === 0xff && b === 0xfe) || (a !== 0 && b === 0);
  if (littleEndian) return c === 0 && d === 0 ? "utf-32le" : "utf-16le";
  if (a === 0 && b === 0) return "utf-32be";
  return a === 0 || (a === 0xfe && b === 0xff) ? "utf-16be" : "utf-8";
}

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let text = "";
  for (let offset = 0; offset < bytes.length; offset += 4) {
    const character = String.fromCodePoint(view.getUint32(offset, littleEndian));
    if (!character.isWellFormed()) throw new RangeError("A surrogate is no character");
    text += character;
  }
  return text;
}
