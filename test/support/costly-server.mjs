// An MCP server whose tools have the schemas in the JSON file that it is given. Each answers with its arguments.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

// It is passed on as text, since some of it is too deep for `JSON.stringify`.
const tools = readFileSync(process.argv[2], "utf8");

function resultOf(method, params) {
  if (method === "tools/list") return `{"tools":${tools}}`;
  if (method === "tools/call") return JSON.stringify({ content: [], structuredContent: params.arguments });
  if (method !== "initialize") return "{}";
  const serverInfo = { name: "costly", version: "1" };
  return JSON.stringify({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${resultOf(method, params)}}`);
});
