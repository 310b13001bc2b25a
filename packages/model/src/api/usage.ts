import type { Usage as ApiUsage } from "@anthropic-ai/sdk/resources/messages";
import type { Price, Rates, Turn } from "@tercet/contracts";
import { ratesFor } from "./rates.ts";

const CACHE_WRITE_FACTOR = 1.25;
// This factor is assumed from earlier models, and is used when a price gives no rate for cache reads.
const CACHE_READ_FACTOR = 0.1;

type TokenCounts = Pick<ApiUsage, "input_tokens" | "output_tokens"> & Partial<ApiUsage>;

export function usageOf(reported: TokenCounts, price: Price | undefined): Turn["usage"] {
  const cacheReadTokens = reported.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = reported.cache_creation_input_tokens ?? 0;
  const allInput = reported.input_tokens + cacheReadTokens + cacheWriteTokens;
  const {
    input = 0,
    output = 0,
    cache_read = input * CACHE_READ_FACTOR,
    cache_write = input * CACHE_WRITE_FACTOR,
  }: Partial<Rates> = price ? ratesFor(price, allInput) : {};
  const perMillion =
    reported.input_tokens * input +
    cacheReadTokens * cache_read +
    cacheWriteTokens * cache_write +
    reported.output_tokens * output;
  return {
    input_tokens: allInput,
    output_tokens: reported.output_tokens,
    cache_read_tokens: cacheReadTokens,
    cache_write_tokens: cacheWriteTokens,
    model_calls: 1,
    unpriced_calls: price ? 0 : 1,
    cost_usd: perMillion / 1e6,
  };
}
