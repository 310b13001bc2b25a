import type { JournalEntry, Prompt } from "@tercet/contracts";
import { BYTES_PER_TOKEN, messagesFrom } from "@tercet/model";

/** An image costs about as much as this much text, whatever its size in bytes. */
const IMAGE_WEIGHT = 6_000;

const MESSAGE_WEIGHT = '{"role":"assistant","content":[]}'.length;

function asCharged(key: string, value: unknown): unknown {
  if (key === "source" && Object(value).type === "base64") return " ".repeat(IMAGE_WEIGHT);
  return key === "signature" ? undefined : value;
}

// A conversation is weighed on every turn, and most of its parts were there on the last.
const weights = new WeakMap<object, number>();

function weightOf(part: object): number {
  const weight = weights.get(part) ?? Buffer.byteLength(JSON.stringify(part, asCharged));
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
