import * as z from "zod";
import { Text } from "../values/names.ts";

const PerMillion = z.number().nonnegative();

/** USD per million tokens. */
export const Rates = z.strictObject({
  input: PerMillion,
  output: PerMillion,
  cache_read: PerMillion.optional(),
  cache_write: PerMillion.optional(),
});
export type Rates = z.infer<typeof Rates>;

export const Price = Rates.extend({
  tiers: z
    .array(Rates.extend({ above_input_tokens: z.int().min(1) }))
    .optional()
    .describe("Other rates for the whole of a call that has more input tokens than this, cached or not."),
});
export type Price = z.infer<typeof Price>;

export const Prices = z.record(Text, Price);
export type Prices = z.infer<typeof Prices>;
