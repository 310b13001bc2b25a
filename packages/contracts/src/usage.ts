import * as z from "zod";

const Amount = z.number().nonnegative();

export const Usage = z.object({
  /** All input, cached or not. The two cache counts are parts of it. */
  input_tokens: Amount,
  output_tokens: Amount,
  cache_read_tokens: Amount,
  cache_write_tokens: Amount,
  model_calls: Amount,
  /** Calls to a model with no known price, which `cost_usd` leaves out. */
  unpriced_calls: Amount,
  cost_usd: Amount,
  /** The time of every model call and tool call, added up. */
  working_time_ms: Amount,
});
export type Usage = z.infer<typeof Usage>;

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
