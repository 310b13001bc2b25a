import type { Prices } from "@tercet/contracts";

export const DEFAULT_PRICES: Prices = {
  "claude-fable-5-2": { input: 8, output: 40 },
  "claude-opus-5-6": { input: 4, output: 20 },
  "claude-opus-5-5": { input: 4, output: 20, cache_read: 0.2 },
  "claude-sonnet-5-6": { input: 2, output: 10 },
  "claude-haiku-5-5": {
    input: 0.1,
    output: 0.5,
    tiers: [{ above_input_tokens: 100_000, input: 0.5, output: 2.5 }],
  },
};
