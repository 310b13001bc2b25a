import type { Usage as ApiUsage } from "@anthropic-ai/sdk/resources/messages";
import type { Price, Turn } from "@tercet/contracts";

const CACHE_WRITE_FACTOR = 1.25;
// Assumed from earlier models: no price is published for the current ones.
const CACHE_READ_FACTOR = 0.1;

export function usageOf(reported: ApiUsage, price: Price | undefined): Turn["usage"] {
  const read = reported.cache_read_input_tokens ?? 0;
  const written = reported.cache_creation_input_tokens ?? 0;
  const {
    input = 0,
    output = 0,
    cache_read = input * CACHE_READ_FACTOR,
    cache_write = input * CACHE_WRITE_FACTOR,
  } = price ?? {};
  const perMillion =
    reported.input_tokens * input +
    read * cache_read +
    written * cache_write +
    reported.output_tokens * output;
  return {
    input_tokens: reported.input_tokens + read + written,
    output_tokens: reported.output_tokens,
    cache_read_tokens: read,
    cache_write_tokens: written,
    model_calls: 1,
    unpriced_calls: price ? 0 : 1,
    cost_usd: perMillion / 1e6,
  };
}
