import { millisecondsIn } from "@tercet/base";
import { Budget, type Limits, type Usage } from "@tercet/contracts";

const BUDGET_FIELDS = Budget.keyof().options;

export function buildBudget(amountOf: (field: keyof Budget) => number): Budget {
  return {
    tokens: amountOf("tokens"),
    cost_usd: amountOf("cost_usd"),
    working_time_ms: amountOf("working_time_ms"),
  };
}

export function budgetOf({ max_tokens, max_cost_usd, max_working_time }: Limits): Budget {
  // Allowances are stored as JSON, which has no infinity.
  return {
    tokens: max_tokens,
    cost_usd: max_cost_usd ?? Number.MAX_SAFE_INTEGER,
    working_time_ms: millisecondsIn(max_working_time),
  };
}

export function remainingBudget(budget: Budget, usage: Usage): Budget {
  const spent = { ...usage, tokens: usage.input_tokens + usage.output_tokens };
  return buildBudget((field) => budget[field] - spent[field]);
}

export function findExhaustedBudget(left: Budget): keyof Budget | undefined {
  return BUDGET_FIELDS.find((field) => left[field] <= 0);
}
