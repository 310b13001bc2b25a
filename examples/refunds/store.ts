import { appendFileSync, readFileSync } from "node:fs";
import * as z from "zod";

// Ages in place of dates, so that the example never goes stale.
const StoredOrder = z.strictObject({
  order_id: z.string(),
  customer: z.string(),
  item: z.string(),
  total_usd: z.number(),
  placed_days_ago: z.int(),
  delivered_days_ago: z.int(),
  payment: z.enum(["settled", "chargeback"]),
});

const DAY_MS = 86_400_000;
const dateOf = (daysAgo: number) => new Date(Date.now() - daysAgo * DAY_MS).toISOString().slice(0, 10);

/** Every order, newest first. Read on each call, so that an edit to the file shows at once. */
export function readOrders() {
  const text = readFileSync(process.env.SHOP_ORDERS ?? "orders.json", "utf8").replace(/^\uFEFF/, "");
  const parsed = z.array(StoredOrder).safeParse(JSON.parse(text));
  if (!parsed.success) throw new Error(`The order store is not valid: ${z.prettifyError(parsed.error)}`);
  return parsed.data
    .sort((a, b) => a.placed_days_ago - b.placed_days_ago)
    .map(({ placed_days_ago, delivered_days_ago, ...order }) => ({
      ...order,
      placed_on: dateOf(placed_days_ago),
      delivered_on: dateOf(delivered_days_ago),
    }));
}

export function findOrder(orderId: string) {
  const order = readOrders().find(({ order_id }) => order_id === orderId);
  if (!order) throw new Error(`There is no order ${orderId}.`);
  return order;
}

export function findRefundable(orderId: string) {
  const order = findOrder(orderId);
  if (order.payment === "chargeback")
    throw new Error(`${orderId} was charged back, so a refund would pay twice.`);
  return order;
}

/** Drafts, refunds and flags go to a file, one JSON object a line. Nothing leaves the machine. */
export function addToOutbox(entry: Record<string, unknown>): void {
  appendFileSync(process.env.SHOP_OUTBOX ?? "outbox.jsonl", `${JSON.stringify(entry)}\n`);
}
