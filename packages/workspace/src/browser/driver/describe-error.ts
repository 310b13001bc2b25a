import { stripVTControlCharacters } from "node:util";

/**
 * Playwright's log of its tries says why an element could not be used. Its previews of elements are left out, because
 * they are cut short, and a part of a secret cannot be redacted.
 */
export function describeError(error: unknown): string {
  const message = stripVTControlCharacters(error instanceof Error ? error.message : String(error));
  const [summary = "", ...log] = message.split("\n");
  const reasons = log.flatMap((line) => {
    const cover = /^\s*- <(\w+).* intercepts pointer events$/.exec(line)?.[1];
    return cover
      ? `Another element, a ${cover}, covers it.`
      : (/^\s*- (element is [\w ]+)$/.exec(line)?.[1] ?? []);
  });
  const wasNotFound =
    message.includes("waiting for") && /Timeout/.test(summary) && !message.includes("resolved to");
  const cause = wasNotFound && /^locator\./.test(summary) ? ["The page has no such element."] : reasons;
  return [summary.replace(/^\w+\.\w+: /, ""), ...new Set(cause)].join("\n");
}
