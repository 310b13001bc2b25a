// One instant tool, for the steps that take many turns, and as many more as the argument says, which are never called.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";
import { nextPassage } from "./prose.mjs";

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
for (let n = 0; n < Number(process.argv[2]); n++) {
  const inputSchema = z.object({
    id: z.string().describe(nextPassage(100)),
    note: z.string().describe(nextPassage(100)),
  });
  server.registerTool(`other_${n}`, { description: nextPassage(300), inputSchema }, () => ({ content: [] }));
}
await server.connect(new StdioServerTransport());
