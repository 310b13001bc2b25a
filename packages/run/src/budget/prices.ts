import type { Blueprint, Price, Prices } from "@tercet/contracts";
import { modelsOf } from "../blueprints/roles.ts";

export function priceOf(model: string, prices: Prices): Price | undefined {
  return Object.hasOwn(prices, model) ? prices[model] : undefined;
}

/** Names each of the blueprint's models that has no price, and whose cost a limit could therefore not count. */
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

/** The prices that a run of this blueprint keeps in its log. */
export function pricesUsedBy(blueprint: Blueprint, prices: Prices): Prices {
  const names = modelsOf(blueprint);
  return Object.fromEntries(Object.entries(prices).filter(([name]) => names.includes(name)));
}
