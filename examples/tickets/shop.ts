import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
// Outside this repository, the import is from "tercet/tools".
import { serveStdio, tool } from "@tercet/tools";
import * as z from "zod";

const { SHOP_OUTBOX = "outbox.jsonl", SHOP_DELAY_MS = "0" } = process.env;

const input = z.object({ order_id: z.string() });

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
  return { remedy, order_id };
}

serveStdio({
  get_order: tool({
    description: "Whether an order has been refunded or replaced.",
    effect: "read",
    input,
    run: ({ order_id }) => ({
      refunded: hasSent("refund", order_id),
      replaced: hasSent("replacement", order_id),
    }),
  }),

  refund: tool({
    description: "Pays an order back in full.",
    input,
    identity: ["order_id"],
    // If an executor dies before the reply comes, this read shows whether the write was made.
    confirm: { tool: "get_order", shows: { refunded: true } },
    run: ({ order_id }) => send("refund", order_id),
  }),

  send_replacement: tool({
    description: "Ships an order again.",
    input,
    identity: ["order_id"],
    confirm: { tool: "get_order", shows: { replaced: true } },
    run: ({ order_id }) => send("replacement", order_id),
  }),
});
