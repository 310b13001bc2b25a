import * as z from "zod";
import { type Blueprint, modelsOf } from "./blueprint.ts";
import { Text } from "./names.ts";

const PerMillion = z.number().nonnegative();

/** USD per million tokens. */
const Rates = z.strictObject({
  input: PerMillion,
  output: PerMillion,
  cache_read: PerMillion.optional(),
  cache_write: PerMillion.optional(),
});
export type Rates = z.infer<typeof Rates>;

export const Price = Rates.extend({
  tiers: z
    .array(Rates.extend({ above_input_tokens: z.int().min(1) }))
    .optional()
    .describe("Other rates for the whole of a call that has more input tokens than this, cached or not."),
});
export type Price = z.infer<typeof Price>;

/** Those of the highest tier that a call reaches. */
export function ratesFor(price: Price, inputTokens: number): Rates {
  const tiers = price.tiers?.toSorted((a, b) => b.above_input_tokens - a.above_input_tokens);
  return tiers?.find((tier) => inputTokens > tier.above_input_tokens) ?? price;
}

export const Prices = z.record(Text, Price);
export type Prices = z.infer<typeof Prices>;

export const DEFAULT_PRICES: Prices = {
  "claude-fable-5-2": { input: 8, output: 40 },
  "claude-opus-5-6": { input: 4, output: 20 },
  "claude-opus-5-5": { input: 4, output: 20, cache_read: 0.2 },
  "claude-sonnet-5-6": { input: 2, output: 10 },
  "claude-haiku-5-5": {
    input: 0.1,
    output: 0.5,
    tiers: [{ above_input_tokens: 100_000, input: 0.5, output: 2.5 }],
  },
};

export function priceOf(model: string, prices: Prices): Price | undefined {
  return Object.hasOwn(prices, model) ? prices[model] : undefined;
}

/** The models that would escape a cost limit, which is by default the blueprint's own. */
export function findPriceProblems(
  blueprint: Blueprint,
  prices: Prices,
  maxCostUsd = blueprint.limits.max_cost_usd,
): string[] {
  if (maxCostUsd === null) return [];
  return modelsOf(blueprint)
    .filter((model) => !priceOf(model, prices))
    .map(
      (model) =>
        `max_cost_usd cannot count ${model}, which has no known price; add it to prices in the config, or give the blueprint limits: { max_cost_usd: none } and the goal no cost limit`,
    );
}
