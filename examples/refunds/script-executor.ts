import {
  type Exchange,
  exchangesOf,
  type ModelRequest,
  type Reply,
  type ScriptedCall,
  sectionOf,
} from "@tercet/scripted-model";
import * as z from "zod";
import {
  Due,
  daysSince,
  descriptionOf,
  formatDollars,
  givenTo,
  type Order,
  orderIdsIn,
  Payment,
  WINDOW_DAYS,
} from "./script-data.ts";

const STEPS = {
  Fetch: fetchOrders,
  Find: findOrders,
  Send: sendRefund,
  Tag: tagOrders,
  Draft: draftEmails,
  Flag: flagOrders,
  Report: report,
};

const isStoppedRefund = ({ tool, text }: Exchange) =>
  tool === "shop__send_refund" && text.includes("The critic rejected this call");

export function executor(request: ModelRequest): Reply {
  const failure = exchangesOf(request).find((exchange) => !exchange.ok && !isStoppedRefund(exchange));
  if (failure) return finish(request, "", failure.text);
  const step = Object.entries(STEPS).find(([verb]) => descriptionOf(request).startsWith(verb));
  return step ? step[1](request) : finish(request, "", "The refund script does not know this step.");
}

function finish(request: ModelRequest, output: unknown, error = ""): Reply {
  return {
    answer: {
      output: typeof output === "string" ? output : JSON.stringify(output),
      tool_calls_made: [...new Set(exchangesOf(request).map(({ tool }) => tool))],
      files_changed: [],
      error,
      status: error ? "failed" : "completed",
    },
  };
}

/** A turn that makes these calls, unless there are none or the conversation has made them. */
function stillToCall(
  request: ModelRequest,
  tool: string,
  each: ScriptedCall["arguments"][],
): Reply | undefined {
  if (each.length === 0 || exchangesOf(request).some((exchange) => exchange.tool === tool)) return undefined;
  return { calls: each.map((args) => ({ tool, arguments: args })) };
}

/** The planner writes the customer or the product into the step, in quotes. */
const subjectOf = (request: ModelRequest) => /"(.*)"/.exec(descriptionOf(request))?.[1];

function findOrders(request: ModelRequest): Reply {
  const asking = stillToCall(request, "shop__find_orders", [{ product: subjectOf(request) }]);
  return asking ?? finish(request, exchangesOf(request)[0]?.text);
}

function fetchOrders(request: ModelRequest): Reply {
  const asking = stillToCall(request, "shop__list_orders", [{ customer: subjectOf(request), limit: 3 }]);
  return asking ?? finish(request, exchangesOf(request)[0]?.text);
}

/** A scripted mistake: it counts from delivery until it is told otherwise. Only a borderline order shows it. */
function tagOrders(request: ModelRequest): Reply {
  const corrected = sectionOf(request, "feedback") !== undefined;
  const orders = givenTo(request).orders.map((order) => ({
    ...order,
    age_days: daysSince(order.placed_on, request),
    eligible: daysSince(corrected ? order.placed_on : order.delivered_on, request) <= WINDOW_DAYS,
  }));
  return finish(request, { orders });
}

function draftEmails(request: ModelRequest): Reply {
  const excepted = orderIdsIn(descriptionOf(request));
  const orders = givenTo(request).orders.filter(
    ({ eligible, order_id }) => eligible && !excepted.includes(order_id),
  );
  const checking = stillToCall(
    request,
    "shop__get_payment",
    orders.map(({ order_id }) => ({ order_id })),
  );
  if (checking) return checking;

  const disputed = exchangesOf(request).filter(({ text }) => text.includes('"status":"chargeback"'));
  if (disputed.length > 0) {
    const ids = disputed.map((exchange) => exchange.arguments.order_id).join(", ");
    return finish(request, "", `The payment for ${ids} is not settled, so nothing was drafted.`);
  }
  const drafted = orders.map(({ order_id, total_usd }) => ({ order_id, total_usd }));
  return (
    stillToCall(request, "shop__draft_refund_email", orders.map(emailFor)) ?? finish(request, { drafted })
  );
}

function emailFor({ order_id, item }: Order) {
  const body = `We are refunding {amount} for your order ${order_id} (${item}).`;
  return { order_id, subject: `Your refund for ${order_id}`, body };
}

/** A scripted mistake: it asks for the order's total until it is stopped. Only an order with a coupon shows it. */
function sendRefund(request: ModelRequest): Reply {
  const { order_id, total_usd } = sectionOf(request, "item", z.object({ value: Due })).value;
  if (orderIdsIn(descriptionOf(request)).includes(order_id)) {
    const reason = "it could not be refunded";
    return (
      stillToCall(request, "shop__flag_order", [{ order_id, reason }]) ??
      finish(request, { order_id, left: reason })
    );
  }
  const [payment, ...refunds] = exchangesOf(request);
  if (!payment) return { calls: [{ tool: "shop__get_payment", arguments: { order_id } }] };
  if (payment.text.includes('"status":"chargeback"'))
    return finish(request, "", `The payment for ${order_id} is not settled.`);
  const refund = refunds.find(({ ok }) => ok);
  if (!refund) {
    const amount_usd = refunds.length > 0 ? Payment.parse(JSON.parse(payment.text)).amount_usd : total_usd;
    return { calls: [{ tool: "shop__send_refund", arguments: { order_id, amount_usd } }] };
  }
  // The shop's receipt says what was paid, and so does a note if a person changed the call. Without either, it is what was asked for.
  const said = /\{"order_id":"[^"]+","amount_usd":[\d.]+\}|\{"amount_usd":[\d.]+,"order_id":"[^"]+"\}/.exec(
    refund.text,
  );
  return finish(request, said?.[0] ?? refund.arguments);
}

function flagOrders(request: ModelRequest): Reply {
  const chargedBack = orderIdsIn(descriptionOf(request)).map((order_id) => ({
    order_id,
    reason: "charged back",
  }));
  const tooOld = givenTo(request)
    .orders.filter(({ eligible }) => !eligible)
    .map(({ order_id, age_days }) => ({ order_id, reason: `placed ${age_days} days ago` }));
  const flagged = chargedBack.length > 0 ? chargedBack : tooOld;
  return stillToCall(request, "shop__flag_order", flagged) ?? finish(request, { flagged });
}

function report(request: ModelRequest): Reply {
  const { orders, handled, flagged } = givenTo(request);
  const sent = handled.filter(({ amount_usd }) => amount_usd !== undefined);
  const flags = [
    ...flagged,
    ...handled.flatMap(({ order_id, left }) => (left ? [{ order_id, reason: left }] : [])),
  ];
  if (orders.length === 0) {
    const total = sent.reduce((sum, { amount_usd = 0 }) => sum + amount_usd, 0);
    const lines = flags.map(({ order_id, reason }) => `${order_id}: flagged, ${reason}`);
    return finish(
      request,
      [`${sent.length} orders refunded, ${formatDollars(total)} in all`, ...lines].join("\n"),
    );
  }
  const lines = orders.map(({ order_id, item, total_usd }) => {
    const refund = sent.find((entry) => entry.order_id === order_id);
    const flag = flags.find((entry) => entry.order_id === order_id);
    const outcome = refund
      ? `refunded ${formatDollars(refund.amount_usd)}`
      : flag
        ? `flagged, ${flag.reason}`
        : "not handled";
    return `${order_id} ${item}, ${formatDollars(total_usd)}: ${outcome}`;
  });
  return finish(request, lines.join("\n"));
}
