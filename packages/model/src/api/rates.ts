import type { Price, Rates } from "@tercet/contracts";

/** The rates of the highest tier that a call's input reaches. */
export function ratesFor(price: Price, inputTokens: number): Rates {
  const tiers = price.tiers?.toSorted((a, b) => b.above_input_tokens - a.above_input_tokens);
  return tiers?.find((tier) => inputTokens > tier.above_input_tokens) ?? price;
}
