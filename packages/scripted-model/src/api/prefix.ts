import { createHash } from "node:crypto";
import type { ModelRequest } from "./request-schema.ts";

/** For `JSON.stringify`. Moving a cache marker changes no prefix. */
export const withoutMarkers = (key: string, value: unknown) => (key === "cache_control" ? undefined : value);

/** Returns the hash of the prefix before each message, and then that of the whole request. */
export function prefixesOf({ system, tools, messages }: ModelRequest): string[] {
  const runningHash = createHash("sha256");
  return [{ system, tools }, ...messages].map((part) =>
    runningHash.update(JSON.stringify(part, withoutMarkers)).copy().digest("hex"),
  );
}

/** The signature ties a thinking block to its own text and to everything before the block. */
export function signatureOf(prefix: string | undefined, thinking: string): string {
  return createHash("sha256").update(`${prefix} ${thinking}`).digest("base64");
}
