import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { Refusal } from "@tercet/tools";
import * as z from "zod";

// Ages in place of dates, so that the example never goes stale.
const StoredOrder = z.strictObject({
  order_id: z.string(),
  customer: z.string(),
  item: z.string(),
  total_usd: z.number(),
  /** The part of the total that the customer did not pay. */
  coupon_usd: z.number().optional(),
  placed_days_ago: z.int(),
  delivered_days_ago: z.int(),
  payment: z.enum(["settled", "chargeback"]),
  /** The shop pays the refund, and then reports an error. */
  gateway_times_out: z.boolean().optional(),
});

const Sent = z.looseObject({ kind: z.string(), order_id: z.string(), body: z.string().optional() });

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
  if (!order) throw new Refusal(`There is no order ${orderId}.`);
  return order;
}

export function findRefundable(orderId: string) {
  const order = findOrder(orderId);
  if (order.payment === "chargeback")
    throw new Refusal(`${orderId} was charged back, so a refund would pay twice.`);
  return order;
}

const outboxPath = () => process.env.SHOP_OUTBOX ?? "outbox.jsonl";

/** Drafts, refunds and flags go to a file, one JSON object a line. Nothing leaves the machine. */
export function addToOutbox(entry: Record<string, unknown>): void {
  appendFileSync(outboxPath(), `${JSON.stringify(entry)}\n`);
}

/** The order's latest entry of one kind. */
export function findInOutbox(kind: "draft" | "refund", orderId: string) {
  const lines = existsSync(outboxPath())
    ? readFileSync(outboxPath(), "utf8").split("\n").filter(Boolean)
    : [];
  return lines
    .map((line) => Sent.parse(JSON.parse(line)))
    .findLast((entry) => entry.kind === kind && entry.order_id === orderId);
}
