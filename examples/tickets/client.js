// The shop's side of a ticket. It uses only the `nats` package, and knows nothing of Tercet but its subjects.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { connect, headers, nkeyAuthenticator } from "nats";

const {
  NATS_URL: servers,
  NATS_NKEY = "keys/submitters/support.nk",
  SHOP_NATS_USER,
  SHOP_NATS_PASSWORD,
} = process.env;
const [action, order_id, text] = process.argv.slice(2);
const run_id = `ticket-${order_id}`;

/** Events go to the shop's own stream, in the shop's own account. */
async function publishEvent(subject, event) {
  const nats = await connect({ servers, user: SHOP_NATS_USER, pass: SHOP_NATS_PASSWORD });
  await (await nats.jetstreamManager()).streams.add({ name: "ORDERS", subjects: ["orders.>"] });
  await nats.jetstream().publish(subject, JSON.stringify(event));
  await nats.close();
}

async function asSubmitter(act) {
  const seed = Buffer.from(readFileSync(NATS_NKEY, "utf8").trim());
  const nats = await connect({ servers, authenticator: nkeyAuthenticator(seed) });
  console.log(JSON.stringify(await act(nats), null, 2));
  await nats.close();
}

async function firstFromTercet(subscription) {
  for await (const message of subscription) if (message.headers?.has("Tercet-Format")) return message.json();
}

/** The answer to the request only says that the command is stored. Its outcome comes on a subject of its own. */
async function sendCommand(nats, kind, fields) {
  const command_id = randomUUID();
  const replies = nats.subscribe(`tercet.replies.support.${command_id}`);
  const format = headers();
  format.set("Tercet-Format", "1");
  await nats.request(`tercet.commands.${kind}.support`, JSON.stringify({ command_id, ...fields }), {
    headers: format,
  });
  return firstFromTercet(replies);
}

/** It subscribes before it asks, so that it gets the result whether the run has ended yet or not. */
async function waitForResult(nats) {
  const live = nats.subscribe(`tercet.results.support.${run_id}`);
  const reply = await sendCommand(nats, "results", { run_id });
  if (reply.status === "refused") return reply;
  if (reply.results[0]) return reply.results[0];
  console.error(`Waiting for ${run_id} to end.`);
  return firstFromTercet(live);
}

if (action === "dispute" && order_id)
  await publishEvent("orders.disputed", { order_id, complaint: "It came broken." });
else if (action === "scan" && order_id) await publishEvent("orders.scanned", { order_id, depot: "Leeds" });
else if (action === "tell" && text) await asSubmitter((nats) => sendCommand(nats, "tell", { run_id, text }));
else if (action === "result" && order_id) await asSubmitter(waitForResult);
else {
  console.error("Usage: node client.js dispute|scan|result <order>, or node client.js tell <order> <text>");
  process.exitCode = 2;
}
