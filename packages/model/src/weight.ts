/** An image costs about as much as this much text, whatever its size in bytes. */
const IMAGE_WEIGHT = 6_000;

function asCharged(key: string, value: unknown): unknown {
  if (key === "source" && Object(value).type === "base64") return " ".repeat(IMAGE_WEIGHT);
  return key === "signature" ? undefined : value;
}

/** The bytes of text that a request, or a part of one, costs as much as. */
export function chargedBytesOf(part: object): number {
  return Buffer.byteLength(JSON.stringify(part, asCharged));
}
