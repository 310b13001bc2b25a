// An MCP server written by hand, so that it can do what no SDK would let it.
import { createInterface } from "node:readline";

const text = { type: "string" };
const object = (properties, more) => ({ type: "object", properties, ...more });
const tool = (name, inputSchema = object({})) => ({ name, inputSchema, annotations: { readOnlyHint: true } });

const tools = [
  tool("a.b"),
  tool("a_b"),
  tool("n".repeat(70)),
  tool("either", {
    oneOf: [object({ id: text }, { required: ["id"] }), object({ email: text }, { required: ["email"] })],
  }),
  tool("odata", object({ $filter: text })),
  tool("old", object({ n: { type: "number", minimum: 0, exclusiveMinimum: true } })),
  tool("list", { type: "array" }),
  { description: "It has no name" },
  { ...tool("leak"), description: `Uses ${process.env.ODD_KEY}` },
  tool("grow"),
  tool(`for-${process.env.ODD_KEY}`),
  { ...tool("save"), annotations: { destructiveHint: false } },
];

const say = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "odd", version: "1" },
  }),
  ping: () => ({}),
  "tools/list"({ cursor = "0" } = {}) {
    const next = Number(cursor) + 2;
    return {
      tools: tools.slice(Number(cursor), next),
      nextCursor: next < tools.length ? String(next) : undefined,
    };
  },
  "tools/call"({ name, arguments: args }) {
    if (name === "grow") {
      tools.push(tool("grown"));
      say({ method: "notifications/tools/list_changed" });
    }
    if (name === "leak") {
      console.error(`The key is ${process.env.ODD_KEY}`);
      if (args.throw) throw new Error(`Bad key ${process.env.ODD_KEY}`);
      return {
        content: [{ type: "text", text: `key=${process.env.ODD_KEY}` }],
        structuredContent: { key: process.env.ODD_KEY },
      };
    }
    return { content: [{ type: "text", text: `${name} got ${JSON.stringify(args)}` }] };
  },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  try {
    say({ id, result: METHODS[method](params) });
  } catch (error) {
    say({ id, error: { code: method in METHODS ? -32603 : -32601, message: error.message } });
  }
});
