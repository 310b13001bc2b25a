import { createHash } from "node:crypto";
import type { ModelRequest } from "./request.ts";

export interface Prefix {
  hash: string;
  tokens: number;
}

const CHARACTERS_PER_TOKEN = 4;
const IMAGE_TOKENS = 1_500;

export const tokensIn = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** What stands before each message, and last the whole request. Cache markers are no part of it. */
export function prefixesOf({ system, tools, messages }: ModelRequest): Prefix[] {
  const running = createHash("sha256");
  let tokens = 0;
  return [{ system, tools }, ...messages].map((part) => {
    const text = JSON.stringify(part, (key, value: unknown) => (key === "cache_control" ? undefined : value));
    tokens += tokensIn(
      text.replace(
        /"media_type":"image\/\w+","data":"[^"]*"/g,
        " ".repeat(IMAGE_TOKENS * CHARACTERS_PER_TOKEN),
      ),
    );
    return { hash: running.update(text).copy().digest("hex"), tokens };
  });
}

/** Binds a thinking block to its own text and to everything before it. */
export function signatureOf(before: Prefix | undefined, thinking: string): string {
  return createHash("sha256").update(`${before?.hash} ${thinking}`).digest("base64");
}
