import { checkStoredValue, type Json, OUTPUT_KEY } from "@tercet/base";
import {
  type JournalEntry,
  JournalPage,
  MAX_INLINE_OUTPUT_BYTES,
  NEWEST_FORMAT_VERSION,
  type PromptHead,
  type StoredOutput,
} from "@tercet/contracts";
import { isStoredOutput } from "@tercet/run";
import * as z from "zod";
import { UnreadableError } from "../errors.ts";
import { getBlob } from "../messages/blobs.ts";
import { openMessages, type SendOptions, sendJson } from "../messages/messages.ts";
import { decodeStoredOutput, storeIfLarge } from "../messages/stored-outputs.ts";
import type { StoredMessage, Transport } from "../transport.ts";
import { readPromptHead, storePromptHead } from "./prompt-heads.ts";

// A large tool result is stored apart from its page, so that a step's output can be the same blob. So is the head of a
// prompt, which runs share. Nothing outside this file sees a journal with such references.

const RESULT_FIELDS = ["text", "structured"] as const;

const StoredPage = z.looseObject({ entries: z.array(z.record(z.string(), z.custom<Json>())) });

const EMPTY_HEAD: PromptHead = { system: "", tools: [], answer_schema: {} };

/** Resolves to the page's sequence. */
export async function sendPage(
  bus: Transport,
  subject: string,
  page: JournalPage,
  options: SendOptions,
): Promise<number> {
  const entries = [];
  for (const entry of page.entries) entries.push(await entryToStore(bus, entry, options.owner));
  const format = page.entries.some(({ type }) => type === "prompt") ? NEWEST_FORMAT_VERSION : undefined;
  return sendJson(bus, subject, { ...page, entries }, { ...options, format });
}

async function entryToStore(bus: Transport, entry: JournalEntry, owner: string): Promise<unknown> {
  if (entry.type === "prompt") {
    const { system, preamble, tools, answer_schema, ...own } = entry;
    return { ...own, head: await storePromptHead(bus, { system, preamble, tools, answer_schema }) };
  }
  if (entry.type !== "tool_result") return entry;
  const stored: Record<string, unknown> = { ...entry };
  for (const field of RESULT_FIELDS) {
    const value = entry[field];
    // A result that looks like a reference is stored apart too, so that reading it gives that result back.
    const maxBytes = isStoredOutput(value) ? 0 : MAX_INLINE_OUTPUT_BYTES;
    if (value !== undefined) stored[field] = await storeIfLarge(bus.blobs, value, { owner, maxBytes });
  }
  return stored;
}

export function openPages(bus: Transport, messages: StoredMessage[]): Promise<JournalPage[]> {
  return openPagesWith(bus, messages, {
    readResult: async (reference) =>
      decodeStoredOutput(await getBlob(bus.blobs, reference[OUTPUT_KEY]), reference),
    readHead: (name) => readPromptHead(bus, name),
  });
}

/**
 * Opens a page with only the beginning of each large result, and without the head of its prompt. Gives nothing for a
 * message that Tercet did not write.
 */
export async function openPageOutline(
  bus: Transport,
  message: StoredMessage,
): Promise<JournalPage | undefined> {
  const readers: PartReaders = { readResult: async ({ start }) => start, readHead: async () => EMPTY_HEAD };
  return (await openPagesWith(bus, [message], readers))[0];
}

interface PartReaders {
  readResult(reference: StoredOutput): Promise<Json>;
  readHead(name: string): Promise<PromptHead>;
}

async function openPagesWith(
  bus: Transport,
  messages: StoredMessage[],
  { readResult, readHead }: PartReaders,
): Promise<JournalPage[]> {
  const pages: JournalPage[] = [];
  for (const page of await openMessages(bus, messages, StoredPage)) {
    const heads = new Map<number, PromptHead>();
    for (const [index, entry] of page.entries.entries()) {
      // In format 1, a prompt has its head in it.
      if (entry.type === "prompt" && typeof entry.head === "string") {
        heads.set(index, await readHead(entry.head));
        Object.assign(entry, EMPTY_HEAD);
      }
      for (const field of entry.type === "tool_result" ? RESULT_FIELDS : []) {
        const value = entry[field];
        if (isStoredOutput(value)) entry[field] = await readResult(value);
      }
    }
    const checked = checkStoredValue(JournalPage, page);
    if (!checked.ok)
      throw new UnreadableError(
        `A message on ${messages[0]?.subject} is not valid: ${checked.problems.join("; ")}`,
      );
    // A head may list hundreds of tools, and was checked when it was read.
    for (const [index, entry] of checked.value.entries.entries()) Object.assign(entry, heads.get(index));
    pages.push(checked.value);
  }
  return pages;
}
