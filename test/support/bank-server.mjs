// An unfriendly MCP server. It ignores idempotency keys, pays whatever it is asked to, and fails where it is told to.
// It speaks the protocol by hand, because an SDK would round a long id before the tool saw it.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const LONG_ID = "1234567890123456789";

/** `mishaps` names what goes wrong with the first, second and later calls for the order. */
const inputSchema = {
  type: "object",
  properties: { order: {}, note: {}, amount: { type: "number" }, mishaps: { type: "array" } },
};
export const BANK_TOOLS = [
  ...["pay", "refund", "checked_refund", "line_refund", "click", "honest_pay"].map((name) => ({
    name,
    inputSchema,
    annotations: { destructiveHint: false },
  })),
  ...["status", "find"].map((name) => ({ name, inputSchema, annotations: { readOnlyHint: true } })),
];

/** Every call about one order, in the order of arrival. */
export function callsAbout(folder, order) {
  const path = join(folder, encodeURIComponent(order));
  return existsSync(path) ? readFileSync(path, "utf8").trimEnd().split("\n").map(JSON.parse) : [];
}

const said = (text, more) => ({ result: { content: [{ type: "text", text }], ...more } });

const REFUSALS = {
  fails_before: said("503 Service Unavailable", { isError: true }),
  declines: said("The card was declined", { isError: true, _meta: { "tercet/not_made": true } }),
  invalid_params: { error: { code: -32602, message: "amount: expected a whole number" } },
};

/** What a call comes to, given the earlier ones about its order: a line for the books, and a reply. */
export function outcomeOf({ name, arguments: args, _meta }, { order, earlier }) {
  const entry = { tool: name, note: args.note, amount: args.amount, key: _meta?.["tercet/idempotency_key"] };
  if (name === "find") return { reply: said("Found 1 order.", { structuredContent: { id: `@${LONG_ID}` } }) };
  if (name === "status")
    return { entry, reply: said(`${order} is ${earlier.some(({ paid }) => paid) ? "refunded" : "open"}`) };
  const mishap = args.mishaps?.[earlier.filter(({ tool }) => tool !== "status").length];
  const receipt =
    mishap === "fails_after" ? said("504 Gateway Timeout", { isError: true }) : said(`Receipt for ${order}`);
  return { entry: { ...entry, paid: !REFUSALS[mishap] }, reply: REFUSALS[mishap] ?? receipt, mishap };
}

/** The text of the answer to one message, if it needs one. */
export async function answerMessage(text, { folder, lateMs = 0 }) {
  const { id, method, params } = JSON.parse(text);
  if (id === undefined) return undefined;
  // As it stands on the wire, where a long number is whole.
  const order = /"order":"?([^",}]*)/.exec(text)?.[1] ?? "";
  const record = (entry) =>
    appendFileSync(
      join(folder, encodeURIComponent(order)),
      `${JSON.stringify({ ...entry, at: Date.now(), text })}\n`,
    );
  const replies = {
    initialize: () => ({
      result: {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "bank", version: "1" },
      },
    }),
    ping: () => ({ result: {} }),
    "tools/list": () => ({ result: { tools: BANK_TOOLS } }),
    async "tools/call"() {
      const { entry, reply, mishap } = outcomeOf(params, {
        order,
        earlier: order ? callsAbout(folder, order) : [],
      });
      if (mishap === "writes_late") await setTimeout(lateMs);
      if (entry) record(entry);
      if (mishap === "answers_late") await setTimeout(lateMs);
      return reply;
    },
  };
  const reply = (await replies[method]?.()) ?? { error: { code: -32601, message: method } };
  return JSON.stringify({ jsonrpc: "2.0", id, ...reply }).replace(`"@${LONG_ID}"`, LONG_ID);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, lateMs] = [process.argv[2], Number(process.argv[3])];
  process.stdout.on("error", () => {});
  createInterface({ input: process.stdin }).on("line", async (line) => {
    const answer = await answerMessage(line, { folder, lateMs });
    if (answer) console.log(answer);
  });
}
