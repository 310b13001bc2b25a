import { type ModelRequest, sectionOf } from "@tercet/scripted-model";
import * as z from "zod";

export const WINDOW_DAYS = 30;

const Order = z.object({
  order_id: z.string(),
  item: z.string(),
  total_usd: z.number(),
  placed_on: z.string(),
  delivered_on: z.string(),
  age_days: z.number().optional(),
  eligible: z.boolean().optional(),
});
export type Order = z.infer<typeof Order>;

/** An item of a batch. */
export const Due = Order.pick({ order_id: true, total_usd: true });

/** What `shop__get_payment` returns. */
export const Payment = z.object({
  status: z.string(),
  amount_usd: z.number(),
  coupon_usd: z.number().optional(),
  refunded: z.boolean(),
});
export type Payment = z.infer<typeof Payment>;

/** A tool call, as the critic is shown it. */
export const Call = z.object({
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  denied: z.boolean().optional(),
  stopped_by_write_check: z.boolean().optional(),
  succeeded: z.unknown(),
  result: z.string().default(""),
});

export const callsIn = (request: ModelRequest) => sectionOf(request, "calls", z.array(Call).default([]));

/** What came of one item. */
export const Handled = z.object({
  order_id: z.string(),
  amount_usd: z.number().optional(),
  left: z.string().optional(),
});

/** Every step of the script's plans puts out some of these. */
export const Output = z.object({
  orders: z.array(Order).optional(),
  drafted: z.array(Due).optional(),
  flagged: z.array(z.object({ order_id: z.string(), reason: z.string() })).optional(),
});

export function givenTo(request: ModelRequest) {
  const dependencies = sectionOf(
    request,
    "dependencies",
    z.array(z.object({ output: z.union([z.array(Handled), Output]).optional() })).default([]),
  );
  const outputs = dependencies.flatMap(({ output = {} }) => (Array.isArray(output) ? [] : [output]));
  return {
    handled: dependencies.flatMap(({ output }) => (Array.isArray(output) ? output : [])),
    orders: outputs.flatMap(({ orders = [] }) => orders),
    drafted: outputs.flatMap(({ drafted = [] }) => drafted),
    flagged: outputs.flatMap(({ flagged = [] }) => flagged),
  };
}

export function descriptionOf(request: ModelRequest): string {
  return sectionOf(request, "step", z.object({ description: z.string() })).description;
}

export function daysSince(date: string, request: ModelRequest): number {
  return (Date.parse(sectionOf(request, "date", z.string())) - Date.parse(date)) / 86_400_000;
}

export const formatDollars = (amount = 0) => `$${amount.toFixed(2)}`;

export function orderIdsIn(text: string): string[] {
  return [...new Set(text.match(/\b[A-Z]+-\d+\b/g))];
}
