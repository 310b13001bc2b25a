import type { Usage } from "@tercet/contracts";

export const NO_USAGE: Usage = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
  model_calls: 0,
  unpriced_calls: 0,
  cost_usd: 0,
  working_time_ms: 0,
};

export function addUsage(total: Usage, more: Partial<Usage>): Usage {
  return {
    input_tokens: total.input_tokens + (more.input_tokens ?? 0),
    output_tokens: total.output_tokens + (more.output_tokens ?? 0),
    cache_read_tokens: total.cache_read_tokens + (more.cache_read_tokens ?? 0),
    cache_write_tokens: total.cache_write_tokens + (more.cache_write_tokens ?? 0),
    model_calls: total.model_calls + (more.model_calls ?? 0),
    unpriced_calls: total.unpriced_calls + (more.unpriced_calls ?? 0),
    cost_usd: total.cost_usd + (more.cost_usd ?? 0),
    working_time_ms: total.working_time_ms + (more.working_time_ms ?? 0),
  };
}
