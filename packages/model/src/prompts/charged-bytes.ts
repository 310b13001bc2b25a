/** An image costs about as much as this many bytes of text, whatever the image's size. */
export const IMAGE_TEXT_BYTES = 6_000;

function asCharged(key: string, value: unknown): unknown {
  if (key === "source" && Object(value).type === "base64") return " ".repeat(IMAGE_TEXT_BYTES);
  return key === "signature" ? undefined : value;
}

/** The size of a request, or of a part of a request, in bytes of text that would cost the same. */
export function chargedBytesOf(part: object): number {
  return Buffer.byteLength(JSON.stringify(part, asCharged));
}
