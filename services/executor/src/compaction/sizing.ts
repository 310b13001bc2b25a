import type { JournalEntry, Prompt } from "@tercet/contracts";
import { BYTES_PER_TOKEN, chargedBytesOf, messagesFrom } from "@tercet/model";

const MESSAGE_WEIGHT = '{"role":"assistant","content":[]}'.length;

// A conversation is weighed on every turn, and most of its parts were there on the last.
const weights = new WeakMap<object, number>();

function weightOf(part: object): number {
  const weight = weights.get(part) ?? chargedBytesOf(part);
  weights.set(part, weight);
  return weight;
}

function weigh(prompt: Prompt, entries: readonly JournalEntry[]): number {
  let weight = Buffer.byteLength(prompt.system) + weightOf(prompt.tools);
  for (const { content } of messagesFrom(prompt, entries))
    weight += content.reduce((sum, block) => sum + weightOf(block), MESSAGE_WEIGHT);
  return weight;
}

/** Gives the tokens of the request that some entries make, at the rate that the provider counted for the last turn. */
export function tokenCounter(
  prompt: Prompt,
  journal: readonly JournalEntry[],
): (entries: readonly JournalEntry[]) => number {
  const index = journal.findLastIndex(({ type }) => type === "turn");
  const turn = journal[index];
  const counted = turn?.type === "turn" ? turn.usage.input_tokens : 0;
  const rate = counted > 0 ? counted / weigh(prompt, journal.slice(0, index)) : 1 / BYTES_PER_TOKEN;
  return (entries) => Math.round(weigh(prompt, entries) * rate);
}
