import type { JournalEntry, Prompt } from "@tercet/contracts";
import { BYTES_PER_TOKEN, requestFrom } from "@tercet/model";

/** An image costs about as much as this much text, whatever its size in bytes. */
const IMAGE_WEIGHT = 6_000;

function weigh(prompt: Prompt, entries: readonly JournalEntry[]): number {
  const asCharged = (key: string, value: unknown) => {
    if (key === "source" && Object(value).type === "base64") return " ".repeat(IMAGE_WEIGHT);
    return key === "signature" ? undefined : value;
  };
  const { system, tools, messages } = requestFrom(prompt, entries);
  return Buffer.byteLength(JSON.stringify([system, tools, messages], asCharged));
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
