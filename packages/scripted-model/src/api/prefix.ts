import { createHash } from "node:crypto";
import type { ModelRequest } from "./request-schema.ts";

export interface Prefix {
  hash: string;
  tokens: number;
}

const CHARACTERS_PER_TOKEN = 4;
const IMAGE_TOKENS = 1_500;

export const tokensIn = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/**
 * Returns the prefix before each message, and then the whole request as the last prefix. Cache markers are
 * not part of a prefix.
 */
export function prefixesOf({ system, tools, messages }: ModelRequest): Prefix[] {
  const runningHash = createHash("sha256");
  let tokens = 0;
  return [{ system, tools }, ...messages].map((part) => {
    const text = JSON.stringify(part, (key, value: unknown) => (key === "cache_control" ? undefined : value));
    tokens += tokensIn(
      text.replace(
        /"media_type":"image\/\w+","data":"[^"]*"/g,
        " ".repeat(IMAGE_TOKENS * CHARACTERS_PER_TOKEN),
      ),
    );
    return { hash: runningHash.update(text).copy().digest("hex"), tokens };
  });
}

/** The signature ties a thinking block to its own text and to everything before the block. */
export function signatureOf(before: Prefix | undefined, thinking: string): string {
  return createHash("sha256").update(`${before?.hash} ${thinking}`).digest("base64");
}
