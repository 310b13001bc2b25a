// An MCP server for a shop's support desk. With OTHER_TOOLS it has 300 more tools, which no ticket needs.
import { setTimeout } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { OTHER_TOOLS, POLICY, RESULTS, TOOLS } from "./retail-data.mjs";

const server = new Server(
  { name: "shop", version: "1.0.0" },
  { capabilities: { tools: {} }, instructions: POLICY },
);

server.setRequestHandler("tools/list", () => ({
  tools: process.env.OTHER_TOOLS ? [...TOOLS, ...OTHER_TOOLS] : TOOLS,
}));
server.setRequestHandler("tools/call", async ({ params: { name, arguments: args } }) => {
  await setTimeout(Number(process.env.TOOL_DELAY_MS ?? 0));
  return {
    content: [{ type: "text", text: JSON.stringify(RESULTS[name]?.(args) ?? { done: name, ...args }) }],
  };
});

process.stdin.on("end", () => process.exit());
await server.connect(new StdioServerTransport());
