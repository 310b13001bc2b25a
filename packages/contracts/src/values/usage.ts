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
