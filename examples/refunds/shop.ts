// Outside this repository, the import is from "tercet/tools".
import { Refusal, serveStdio, tool } from "@tercet/tools";
import * as z from "zod";
import { addToOutbox, findInOutbox, findOrder, findRefundable, readOrders } from "./store.ts";

const AMOUNT = "{amount}";

serveStdio({
  list_orders: tool({
    description:
      "A customer's orders, newest first. The refund window counts from the day an order was placed.",
    effect: "read",
    input: z.object({ customer: z.string(), limit: z.int().min(1).default(10) }),
    run: ({ customer, limit }) => ({
      orders: readOrders()
        .filter((order) => order.customer === customer)
        .slice(0, limit)
        .map(({ payment: _payment, coupon_usd: _coupon, gateway_times_out: _timesOut, ...order }) => order),
    }),
  }),

  find_orders: tool({
    description: "Every order of a product, by its exact name.",
    effect: "read",
    input: z.object({ product: z.string() }),
    run: ({ product }) => ({
      orders: readOrders()
        .filter(({ item }) => item === product)
        .map(({ order_id, total_usd }) => ({ order_id, total_usd })),
    }),
  }),

  get_payment: tool({
    description:
      "The state of an order's payment, and the amount that was paid. Check it before drafting or sending a refund.",
    effect: "read",
    input: z.object({ order_id: z.string() }),
    run({ order_id }) {
      const { payment, total_usd, coupon_usd } = findOrder(order_id);
      return {
        order_id,
        status: payment,
        amount_usd: total_usd - (coupon_usd ?? 0),
        coupon_usd,
        refunded: Boolean(findInOutbox("refund", order_id)),
      };
    },
  }),

  draft_refund_email: tool({
    description: `Saves a draft of a refund email to the order's customer. It is not sent. Write ${AMOUNT} in the body where the sum goes, and no sum anywhere: the shop fills in what is really paid.`,
    destructive: false,
    input: z.object({ order_id: z.string(), subject: z.string(), body: z.string() }),
    run({ order_id, subject, body }) {
      const { customer } = findRefundable(order_id);
      // A person may still change the amount, and the email must not then promise the old one.
      if (!body.includes(AMOUNT) || /\$\s*\d/.test(subject + body))
        throw new Refusal(`Write ${AMOUNT} in the body in place of the sum, and no sum anywhere.`);
      addToOutbox({ kind: "draft", order_id, to: `${customer}@example.com`, subject, body });
      return { drafted: order_id };
    },
  }),

  send_refund: tool({
    description:
      "Pays money back to an order's customer, and sends the drafted email if there is one. It cannot be undone.",
    input: z.object({ order_id: z.string(), amount_usd: z.number().positive() }),
    // A second refund of an order, in any run, is put to a person as a possible repeat.
    identity: ["order_id"],
    // If the reply is an error or is lost, this read shows whether the money was sent.
    confirm: { tool: "get_payment", shows: { refunded: true } },
    run({ order_id, amount_usd }) {
      const { total_usd, gateway_times_out } = findRefundable(order_id);
      if (amount_usd > total_usd) throw new Refusal(`${order_id} cost only $${total_usd}.`);
      const email = findInOutbox("draft", order_id)?.body?.replaceAll(
        AMOUNT,
        () => `$${amount_usd.toFixed(2)}`,
      );
      addToOutbox({ kind: "refund", order_id, amount_usd, email });
      if (gateway_times_out) throw new Error("504 Gateway Timeout");
      return { order_id, amount_usd };
    },
  }),

  flag_order: tool({
    description: "Flags an order for the support team, with the reason.",
    destructive: false,
    input: z.object({ order_id: z.string(), reason: z.string() }),
    run({ order_id, reason }) {
      addToOutbox({ kind: "flag", order_id: findOrder(order_id).order_id, reason });
      return { flagged: order_id };
    },
  }),
});
