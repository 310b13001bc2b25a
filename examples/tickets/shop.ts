import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const { SHOP_OUTBOX = "outbox.jsonl", SHOP_DELAY_MS = "0" } = process.env;

const inputSchema = z.object({ order_id: z.string() });
const reply = (value: object) => ({ content: [{ type: "text" as const, text: JSON.stringify(value) }] });

function hasSent(remedy: string, order_id: string): boolean {
  return (
    existsSync(SHOP_OUTBOX) &&
    readFileSync(SHOP_OUTBOX, "utf8").includes(JSON.stringify({ remedy, order_id }))
  );
}

/** The shop does not look for duplicates, so a repeated write would show as a second line. */
async function send(remedy: string, order_id: string) {
  appendFileSync(SHOP_OUTBOX, `${JSON.stringify({ remedy, order_id })}\n`);
  // The delay leaves time to kill an executor between a write and its reply.
  await sleep(Number(SHOP_DELAY_MS));
  return reply({ remedy, order_id });
}

const shop = new McpServer({ name: "shop", version: "1.0.0" });

shop.registerTool(
  "get_order",
  {
    description: "Whether an order has been refunded or replaced.",
    inputSchema,
    annotations: { readOnlyHint: true },
  },
  ({ order_id }) =>
    reply({ order_id, refunded: hasSent("refund", order_id), replaced: hasSent("replacement", order_id) }),
);

shop.registerTool("refund", { description: "Pays an order back in full.", inputSchema }, ({ order_id }) =>
  send("refund", order_id),
);

shop.registerTool("send_replacement", { description: "Ships an order again.", inputSchema }, ({ order_id }) =>
  send("replacement", order_id),
);

await shop.connect(new StdioServerTransport());
