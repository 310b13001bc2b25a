import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { addToOutbox, findInOutbox, findOrder, findRefundable, Refusal, readOrders } from "./store.ts";

const READS = { readOnlyHint: true };
const ADDS = { readOnlyHint: false, destructiveHint: false };

const reply = (value: Record<string, unknown>) => ({
  content: [{ type: "text" as const, text: JSON.stringify(value) }],
  structuredContent: value,
});

/** Says that a refused call changed nothing. After any other error, Tercet holds that it may have. */
function writing<Args>(write: (args: Args) => Record<string, unknown>) {
  return (args: Args) => {
    try {
      return reply(write(args));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return {
        isError: true,
        content: [{ type: "text" as const, text: error.message }],
        _meta: { "tercet/not_made": true },
      };
    }
  };
}

const AMOUNT = "{amount}";

const shop = new McpServer({ name: "shop", version: "1.0.0" });

shop.registerTool(
  "list_orders",
  {
    description:
      "A customer's orders, newest first. The refund window counts from the day an order was placed.",
    inputSchema: z.object({ customer: z.string(), limit: z.int().min(1).default(10) }),
    annotations: READS,
  },
  ({ customer, limit }) => {
    const orders = readOrders().filter((order) => order.customer === customer);
    return reply({
      orders: orders
        .slice(0, limit)
        .map(({ payment: _payment, coupon_usd: _coupon, gateway_times_out: _timesOut, ...order }) => order),
    });
  },
);

shop.registerTool(
  "find_orders",
  {
    description: "Every order of a product, by its exact name.",
    inputSchema: z.object({ product: z.string() }),
    annotations: READS,
  },
  ({ product }) => {
    const orders = readOrders().filter(({ item }) => item === product);
    return reply({ orders: orders.map(({ order_id, total_usd }) => ({ order_id, total_usd })) });
  },
);

shop.registerTool(
  "get_payment",
  {
    description:
      "The state of an order's payment, and the amount that was paid. Check it before drafting or sending a refund.",
    inputSchema: z.object({ order_id: z.string() }),
    annotations: READS,
  },
  ({ order_id }) => {
    const { payment, total_usd, coupon_usd } = findOrder(order_id);
    return reply({
      order_id,
      status: payment,
      amount_usd: total_usd - (coupon_usd ?? 0),
      coupon_usd,
      refunded: Boolean(findInOutbox("refund", order_id)),
    });
  },
);

shop.registerTool(
  "draft_refund_email",
  {
    description: `Saves a draft of a refund email to the order's customer. It is not sent. Write ${AMOUNT} in the body where the sum goes, and no sum anywhere: the shop fills in what is really paid.`,
    inputSchema: z.object({ order_id: z.string(), subject: z.string(), body: z.string() }),
    annotations: ADDS,
  },
  writing(({ order_id, subject, body }) => {
    const { customer } = findRefundable(order_id);
    // A person may still change the amount, and the email must not then promise the old one.
    if (!body.includes(AMOUNT) || /\$\s*\d/.test(subject + body))
      throw new Refusal(`Write ${AMOUNT} in the body in place of the sum, and no sum anywhere.`);
    addToOutbox({ kind: "draft", order_id, to: `${customer}@example.com`, subject, body });
    return { drafted: order_id };
  }),
);

shop.registerTool(
  "send_refund",
  {
    description:
      "Pays money back to an order's customer, and sends the drafted email if there is one. It cannot be undone.",
    inputSchema: z.object({ order_id: z.string(), amount_usd: z.number().positive() }),
    annotations: { readOnlyHint: false, destructiveHint: true },
  },
  writing(({ order_id, amount_usd }) => {
    const { total_usd, gateway_times_out } = findRefundable(order_id);
    if (amount_usd > total_usd) throw new Refusal(`${order_id} cost only $${total_usd}.`);
    const email = findInOutbox("draft", order_id)?.body?.replaceAll(
      AMOUNT,
      () => `$${amount_usd.toFixed(2)}`,
    );
    addToOutbox({ kind: "refund", order_id, amount_usd, email });
    if (gateway_times_out) throw new Error("504 Gateway Timeout");
    return { order_id, amount_usd };
  }),
);

shop.registerTool(
  "flag_order",
  {
    description: "Flags an order for the support team, with the reason.",
    inputSchema: z.object({ order_id: z.string(), reason: z.string() }),
    annotations: ADDS,
  },
  writing(({ order_id, reason }) => {
    addToOutbox({ kind: "flag", order_id: findOrder(order_id).order_id, reason });
    return { flagged: order_id };
  }),
);

await shop.connect(new StdioServerTransport());
