import { checkStoredValue, type Json, OUTPUT_KEY } from "@tercet/base";
import { JournalPage, MAX_INLINE_OUTPUT_BYTES, type StoredOutput } from "@tercet/contracts";
import { isStoredOutput } from "@tercet/run";
import * as z from "zod";
import { UnreadableError } from "../errors.ts";
import { getBlob } from "../messages/blobs.ts";
import { openMessages } from "../messages/messages.ts";
import { decodeStoredOutput, storeIfLarge } from "../messages/stored-outputs.ts";
import type { StoredMessage, Transport } from "../transport.ts";

// A large tool result is stored apart from its page, so that a step's output can be the same blob. Nothing outside this
// file sees a journal with such references.

const RESULT_FIELDS = ["text", "structured"] as const;

const StoredPage = z.looseObject({ entries: z.array(z.record(z.string(), z.custom<Json>())) });

export async function pageToStore(bus: Transport, page: JournalPage, owner: string): Promise<unknown> {
  const entries = [];
  for (const entry of page.entries) {
    const stored: Record<string, unknown> = { ...entry };
    for (const field of RESULT_FIELDS) {
      const value = entry.type === "tool_result" ? entry[field] : undefined;
      // A result that looks like a reference is stored apart too, so that reading it gives that result back.
      const maxBytes = isStoredOutput(value) ? 0 : MAX_INLINE_OUTPUT_BYTES;
      if (value !== undefined) stored[field] = await storeIfLarge(bus.blobs, value, { owner, maxBytes });
    }
    entries.push(stored);
  }
  return { ...page, entries };
}

export function openPages(bus: Transport, messages: StoredMessage[]): Promise<JournalPage[]> {
  return openPagesWith(bus, messages, async (reference) =>
    decodeStoredOutput(await getBlob(bus.blobs, reference[OUTPUT_KEY]), reference),
  );
}

/** Opens a page with only the beginning of each large result. Gives nothing for a message that Tercet did not write. */
export async function openPageOutline(
  bus: Transport,
  message: StoredMessage,
): Promise<JournalPage | undefined> {
  return (await openPagesWith(bus, [message], async ({ start }) => start))[0];
}

async function openPagesWith(
  bus: Transport,
  messages: StoredMessage[],
  readResult: (reference: StoredOutput) => Promise<Json>,
): Promise<JournalPage[]> {
  const pages: JournalPage[] = [];
  for (const page of await openMessages(bus, messages, StoredPage)) {
    for (const entry of page.entries.filter(({ type }) => type === "tool_result")) {
      for (const field of RESULT_FIELDS) {
        const value = entry[field];
        if (isStoredOutput(value)) entry[field] = await readResult(value);
      }
    }
    const checked = checkStoredValue(JournalPage, page);
    if (!checked.ok)
      throw new UnreadableError(
        `A message on ${messages[0]?.subject} is not valid: ${checked.problems.join("; ")}`,
      );
    pages.push(checked.value);
  }
  return pages;
}
