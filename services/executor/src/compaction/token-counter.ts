import type { JournalEntry, Prompt } from "@tercet/contracts";
import { BYTES_PER_TOKEN, chargedBytesOf, messagesFrom } from "@tercet/model";

const EMPTY_MESSAGE_BYTES = '{"role":"assistant","content":[]}'.length;

// A conversation is measured on every turn, and most of its parts were already measured on the turn before.
const cachedBytes = new WeakMap<object, number>();

function bytesOfPart(part: object): number {
  const bytes = cachedBytes.get(part) ?? chargedBytesOf(part);
  cachedBytes.set(part, bytes);
  return bytes;
}

function bytesOfRequest(prompt: Prompt, entries: readonly JournalEntry[]): number {
  let bytes = Buffer.byteLength(prompt.system) + bytesOfPart(prompt.tools);
  for (const { content } of messagesFrom(prompt, entries))
    bytes += content.reduce((sum, block) => sum + bytesOfPart(block), EMPTY_MESSAGE_BYTES);
  return bytes;
}

/**
 * Returns a function that estimates the tokens of the request for some journal entries. The estimate uses the
 * tokens per byte that the provider reported for the last turn.
 */
export function createTokenCounter(
  prompt: Prompt,
  journal: readonly JournalEntry[],
): (entries: readonly JournalEntry[]) => number {
  const index = journal.findLastIndex(({ type }) => type === "turn");
  const turn = journal[index];
  const reportedTokens = turn?.type === "turn" ? turn.usage.input_tokens : 0;
  const tokensPerByte =
    reportedTokens > 0
      ? reportedTokens / bytesOfRequest(prompt, journal.slice(0, index))
      : 1 / BYTES_PER_TOKEN;
  return (entries) => Math.round(bytesOfRequest(prompt, entries) * tokensPerByte);
}
