import * as z from "zod";
import { type Blueprint, modelsOf } from "./blueprint.ts";
import { Text } from "./names.ts";

const PerMillion = z.number().nonnegative();

/** USD per million tokens. */
export const Price = z.strictObject({
  input: PerMillion,
  output: PerMillion,
  cache_read: PerMillion.optional(),
  cache_write: PerMillion.optional(),
});
export type Price = z.infer<typeof Price>;

export const Prices = z.record(Text, Price);
export type Prices = z.infer<typeof Prices>;

export const DEFAULT_PRICES: Prices = {
  "claude-opus-5-6": { input: 4, output: 20 },
  "claude-sonnet-5-6": { input: 2, output: 10 },
  "claude-haiku-5-5": { input: 0.1, output: 0.5 },
};

export function priceOf(model: string, prices: Prices): Price | undefined {
  return Object.hasOwn(prices, model) ? prices[model] : undefined;
}

export function findPriceProblems(blueprint: Blueprint, prices: Prices): string[] {
  return modelsOf(blueprint)
    .filter((model) => !priceOf(model, prices))
    .map(
      (model) =>
        `max_cost_usd cannot count ${model}, which has no known price; add it to prices in the config`,
    );
}
