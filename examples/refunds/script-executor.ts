import {
  exchangesOf,
  type ModelRequest,
  type Reply,
  type ScriptedCall,
  sectionOf,
} from "@tercet/scripted-model";
import * as z from "zod";
import { daysSince, descriptionOf, givenTo, type Order, orderIdsIn, WINDOW_DAYS } from "./script-data.ts";

const STEPS = { Fetch: fetchOrders, Tag: tagOrders, Draft: draftEmails, Flag: flagOrders, Report: report };

export function executor(request: ModelRequest): Reply {
  const failure = exchangesOf(request).find(({ ok }) => !ok);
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

function fetchOrders(request: ModelRequest): Reply {
  const customer = sectionOf(request, "inputs", z.record(z.string(), z.string()))["/input/customer"];
  return (
    stillToCall(request, "shop__list_orders", [{ customer, limit: 3 }]) ??
    finish(request, exchangesOf(request)[0]?.text)
  );
}

/** The scripted mistake: it counts from delivery until it is told otherwise. Only a borderline order shows it. */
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
  const drafted = orders.map(({ order_id }) => order_id);
  return (
    stillToCall(request, "shop__draft_refund_email", orders.map(emailFor)) ?? finish(request, { drafted })
  );
}

function emailFor({ order_id, item, total_usd }: Order) {
  const body = `We are refunding $${total_usd.toFixed(2)} for your order ${order_id} (${item}).`;
  return { order_id, subject: `Your refund for ${order_id}`, body };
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
  const { orders, drafted, flagged } = givenTo(request);
  const lines = orders.map(({ order_id, item, total_usd }) => {
    const flag = flagged.find((entry) => entry.order_id === order_id);
    const outcome = drafted.includes(order_id)
      ? "refund email drafted"
      : flag
        ? `flagged, ${flag.reason}`
        : "not handled";
    return `${order_id} ${item}, $${total_usd.toFixed(2)}: ${outcome}`;
  });
  return finish(request, lines.join("\n") || "The customer has no orders.");
}
