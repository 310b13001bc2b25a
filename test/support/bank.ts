import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { answerMessage, callsAbout } from "./bank-server.mjs";
import { folderWith, inRepository, listen } from "./files.ts";

export const CONFIRM = {
  call: { tool: "bank__status", arguments: { order: { $from: "/arguments/order" } } },
  made_if: { type: "contains_text", expected: "is refunded" },
};

export const BANK_RULES = {
  "*__refund": { identity: ["order"] },
  "*__checked_refund": { identity: ["order"], confirm: CONFIRM },
  "*__click": { repeatable: true },
  "*__honest_pay": { on_error: "not_made" },
};

/** The books of one bank, and the config of a server that keeps them. */
export function openBank({ lateMs = 0 } = {}) {
  const folder = folderWith();
  const args = [inRepository("test/support/bank-server.mjs"), folder, String(lateMs)];
  return {
    folder,
    server: { command: process.execPath, args },
    calls: (order) => callsAbout(folder, order),
    payments: (order) => callsAbout(folder, order).filter(({ paid }) => paid),
  };
}

/** The same bank over HTTP. Each status in `refusals` turns away one call to a tool. */
export async function serveBank({ folder }, { asEvents = false } = {}) {
  const refusals = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const body = await text(request);
    const refusal = body.includes('"tools/call"') && refusals.shift();
    if (refusal) return response.writeHead(refusal.status, refusal.headers).end("Not now");
    const answer = await answerMessage(body, { folder });
    if (!answer) return response.writeHead(202).end();
    response.writeHead(200, { "content-type": asEvents ? "text/event-stream" : "application/json" });
    const whole = asEvents ? `event: message\r\ndata: ${answer}\r\n\r\n` : answer;
    // In two parts, cut inside the last number.
    response.write(whole.slice(0, -12), () => setImmediate(() => response.end(whole.slice(-12))));
  });
  const url = `http://127.0.0.1:${await listen(server)}/mcp`;
  return { url, refusals, close: () => server.close().closeAllConnections() };
}
