import type { Blueprint, ModelChoice, Price, Prices } from "@tercet/contracts";
import { describeModel, modelsOf, providerOf } from "../blueprints/roles.ts";

/** As in `eu.anthropic.claude-sonnet-5-6`. */
const BEDROCK_PREFIX = /^([a-z-]+\.)?anthropic\./;

/** The names under which a model's price is looked for, the most specific first. */
function priceNamesOf(choice: ModelChoice): string[] {
  const { model } = choice;
  return [`${providerOf(choice)}/${model}`, model, model.replace(BEDROCK_PREFIX, "")];
}

export function priceOf(choice: ModelChoice, prices: Prices): Price | undefined {
  const name = priceNamesOf(choice).find((candidate) => Object.hasOwn(prices, candidate));
  return name === undefined ? undefined : prices[name];
}

/** The prices that a run of this blueprint keeps in its log. */
export function pricesUsedBy(blueprint: Blueprint, prices: Prices): Prices {
  const names = modelsOf(blueprint).flatMap(priceNamesOf);
  return Object.fromEntries(Object.entries(prices).filter(([name]) => names.includes(name)));
}

/** Names each of the blueprint's models that has no price, and whose cost a limit could therefore not count. */
export function findPriceProblems(
  blueprint: Blueprint,
  prices: Prices,
  maxCostUsd = blueprint.limits.max_cost_usd,
): string[] {
  if (maxCostUsd === null) return [];
  return modelsOf(blueprint)
    .filter((choice) => !priceOf(choice, prices))
    .map(
      (choice) =>
        `max_cost_usd cannot count ${describeModel(choice)}, which has no known price; add it to prices in the config, or give the blueprint limits: { max_cost_usd: none } and the goal no cost limit`,
    );
}
