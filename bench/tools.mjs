// One instant tool, for the steps that take many turns.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const server = new McpServer({ name: "shop", version: "1.0.0" });
server.registerTool(
  "order",
  {
    description: "Reads an order.",
    inputSchema: z.object({ number: z.number() }),
    annotations: { readOnlyHint: true },
  },
  ({ number }) => ({ content: [{ type: "text", text: `Order ${number}: `.padEnd(1_000, "one item, ") }] }),
);
await server.connect(new StdioServerTransport());
