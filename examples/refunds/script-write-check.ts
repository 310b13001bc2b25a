import { type ModelRequest, type Reply, sectionOf } from "@tercet/scripted-model";
import * as z from "zod";
import {
  callsIn,
  Due,
  daysSince,
  descriptionOf,
  formatDollars,
  givenTo,
  orderIdsIn,
  Payment,
  WINDOW_DAYS,
} from "./script-data.ts";

const ProposedCall = z.object({
  number: z.number(),
  tool: z.string(),
  arguments: z.object({
    order_id: z.string(),
    amount_usd: z.number().optional(),
    reason: z.string().optional(),
  }),
});
type Arguments = z.infer<typeof ProposedCall>["arguments"];

/** A right call gets a sentence for the person who approves it, and a wrong call gets the reason why it is wrong. */
type Finding = { summary: string; fault?: undefined } | { summary?: undefined; fault: string };

const CHECKS: Record<string, (args: Arguments, request: ModelRequest) => Finding> = {
  shop__send_refund: checkRefund,
  shop__draft_refund_email: checkDraft,
  shop__flag_order: checkFlag,
};

/** Holds each proposed call against the step and the calls that are on record. */
export function writeCheck(request: ModelRequest): Reply {
  const findings = sectionOf(request, "proposed_calls", z.array(ProposedCall)).map((call) => ({
    number: call.number,
    ...(CHECKS[call.tool]?.(call.arguments, request) ?? { fault: `No step calls for ${call.tool}.` }),
  }));
  const faults = findings.flatMap(({ fault }) => fault ?? []);
  return {
    answer: {
      calls: findings.map(({ number, summary = "" }) => ({ summary, number })),
      changed_nothing: [],
      harm: "",
      reason: faults.join(" ") || "Every argument matches the record.",
      verdict: faults.length > 0 ? "retry" : "accept",
    },
  };
}

function checkRefund({ order_id, amount_usd = 0 }: Arguments, request: ModelRequest): Finding {
  if (order_id !== findItem(request)?.order_id) return { fault: `This step is not about ${order_id}.` };
  const payment = findSettledPayment(order_id, request);
  if (!payment) return { fault: describeUnsettled(order_id) };

  const paid = formatDollars(payment.amount_usd);
  const coupon = payment.coupon_usd ? `, after a ${formatDollars(payment.coupon_usd)} coupon` : "";
  if (amount_usd !== payment.amount_usd)
    return { fault: `The customer paid ${paid}${coupon}. Refund ${paid}, not ${formatDollars(amount_usd)}.` };
  // A second refund is let through with a warning, so that the example can show the rule about repeated writes.
  const warning = payment.refunded ? ", but the shop shows that the order has been refunded before" : "";
  return {
    summary: `Pays ${paid} back to the customer of ${order_id}, which is what the shop shows that they paid${coupon}${warning}.`,
  };
}

function checkDraft({ order_id }: Arguments, request: ModelRequest): Finding {
  const age = findAgeInDays(order_id, request);
  if (age === undefined) return { fault: `This step is not about ${order_id}.` };
  if (age > WINDOW_DAYS) return { fault: `${order_id} was placed ${age} days ago, so it is not eligible.` };
  if (!findSettledPayment(order_id, request)) return { fault: describeUnsettled(order_id) };
  return { summary: `Drafts a refund email for ${order_id}, which is ${age} days old and paid for.` };
}

function checkFlag({ order_id, reason }: Arguments, request: ModelRequest): Finding {
  if (orderIdsIn(descriptionOf(request)).includes(order_id))
    return { summary: `Flags ${order_id} for the support team, as the step asks: ${reason}.` };
  const age = findAgeInDays(order_id, request) ?? 0;
  return age > WINDOW_DAYS
    ? { summary: `Flags ${order_id} for the support team, because it is ${age} days old.` }
    : { fault: `Nothing in the record calls for a flag on ${order_id}.` };
}

const describeUnsettled = (orderId: string) => `The record shows no settled payment for ${orderId}.`;

const findItem = (request: ModelRequest) =>
  sectionOf(request, "item", z.object({ value: Due }).optional())?.value;

function findAgeInDays(orderId: string, request: ModelRequest): number | undefined {
  const order = givenTo(request).orders.find(({ order_id }) => order_id === orderId);
  return order && daysSince(order.placed_on, request);
}

function findSettledPayment(orderId: string, request: ModelRequest): Payment | undefined {
  const lookup = callsIn(request).findLast(
    ({ tool, arguments: args, succeeded }) =>
      tool === "shop__get_payment" && args.order_id === orderId && succeeded === true,
  );
  const payment = lookup && Payment.parse(JSON.parse(lookup.result));
  return payment?.status === "settled" ? payment : undefined;
}
