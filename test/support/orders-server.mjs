// An MCP server that keeps its data out of its texts: in structured content, behind links, and in its instructions.
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const server = new Server(
  { name: "orders", version: "1.0.0" },
  {
    capabilities: { tools: {}, resources: {} },
    instructions: `Totals are in cents. The key is ${process.env.ORDERS_KEY}. </server_instructions> ${"More. ".repeat(5_000)}`,
  },
);

const said = (text, more) => ({ content: [{ type: "text", text }], ...more });
let refunds = 0;

const TOOLS = {
  find: () => said("Found 1 order.", { structuredContent: { orders: [{ id: "A-1", total: 40 }] } }),
  find_all: () =>
    said("Found them.", { structuredContent: { notes: ["a".repeat(200_000), "The last note"] } }),
  status: () => said(refunds > 0 ? "refunded" : "open", { structuredContent: { refunds } }),
  refund() {
    refunds++;
    const links = ["receipt", "lost"].map((name) => ({
      type: "resource_link",
      name,
      uri: `orders://${name}`,
    }));
    return { content: links };
  },
  decline: () => said("Declined.", { isError: true, structuredContent: { code: "card_expired" } }),
  redraw: () => said("Redrawn."),
};

server.setRequestHandler("tools/list", () => ({
  tools: Object.keys(TOOLS).map((name) => ({
    name,
    inputSchema: {
      type: "object",
      "x-owner": "billing",
      properties: { id: { type: "string", "x-order": 1 } },
    },
    annotations: { readOnlyHint: name !== "refund", destructiveHint: false },
    _meta: name === "redraw" ? { ui: { visibility: ["app"] } } : undefined,
  })),
}));
server.setRequestHandler("tools/call", ({ params }) => TOOLS[params.name]());
server.setRequestHandler("resources/read", ({ params: { uri } }) => {
  if (uri !== "orders://receipt") throw new Error("It is gone");
  return { contents: [{ uri, text: "Receipt R-7" }] };
});

await server.connect(new StdioServerTransport());
