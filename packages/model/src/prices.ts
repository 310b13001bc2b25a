import type { Usage as ApiUsage } from "@anthropic-ai/sdk/resources/messages";
import type { Usage } from "@tercet/contracts";

const USD_PER_MILLION = new Map([
  ["claude-opus-5-6", { input: 4, output: 20 }],
  ["claude-sonnet-5-6", { input: 2, output: 10 }],
  ["claude-haiku-5-5", { input: 0.1, output: 0.5 }],
]);

const CACHE_WRITE_FACTOR = 1.25;
// Assumed from earlier models: no price is published for these.
const CACHE_READ_FACTOR = 0.1;

export function hasPrice(model: string): boolean {
  return USD_PER_MILLION.has(model);
}

export function usageOf(model: string, reported: ApiUsage): Usage {
  const read = reported.cache_read_input_tokens ?? 0;
  const written = reported.cache_creation_input_tokens ?? 0;
  const price = USD_PER_MILLION.get(model);
  const billedInput = reported.input_tokens + written * CACHE_WRITE_FACTOR + read * CACHE_READ_FACTOR;
  return {
    input_tokens: reported.input_tokens + read + written,
    output_tokens: reported.output_tokens,
    cache_read_tokens: read,
    cache_write_tokens: written,
    model_calls: 1,
    unpriced_calls: price ? 0 : 1,
    cost_usd: price ? (billedInput * price.input + reported.output_tokens * price.output) / 1e6 : 0,
  };
}
