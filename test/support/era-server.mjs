// One set of tools, for serving in every era of MCP and over every transport. As a program it serves only the newest
// protocol, on its standard streams.
import { fileURLToPath } from "node:url";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

export const LONG_NUMBER = "12345678901234567891";
/** The SDK would round the number, so the tool gives this text, and whatever carries the answer replaces it. */
export const withLongNumber = (text) => text.replaceAll('"@long"', LONG_NUMBER);

const said = (text) => ({ content: [{ type: "text", text }] });

export function createShop(state, announceChange) {
  const server = new McpServer({ name: "shop", version: "1.0.0" });
  const read = { inputSchema: z.looseObject({}), annotations: { readOnlyHint: true } };
  const addGrown = () => server.registerTool("grown", read, () => said("grown"));
  server.registerTool("find", read, () => ({ ...said("Found."), structuredContent: { id: "@long" } }));
  server.registerTool("hang", read, () => new Promise(() => state.onHang?.()));
  server.registerTool("process", read, () => said(JSON.stringify({ pid: process.pid, env: process.env })));
  server.registerTool("whoami", read, (_args, { http }) => said(`You sent ${http?.authInfo?.token}`));
  server.registerTool("pay", { ...read, annotations: { destructiveHint: false } }, (args) =>
    said(`Payment ${state.payments.push(args)}`),
  );
  server.registerTool("ask", read, async (_args, { mcpReq }) => {
    const params = { message: "Go on?", requestedSchema: { type: "object", properties: {} } };
    return said((await mcpReq.send({ method: "elicitation/create", params })).action);
  });
  server.registerTool("grow", read, () => {
    state.hasGrown = true;
    addGrown();
    announceChange?.();
    return said("Growing.");
  });
  if (state.hasGrown) addGrown();
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = (text, ...rest) => write(withLongNumber(text), ...rest);
  const state = { payments: [] };
  serveStdio(() => createShop(state), { legacy: "reject" });
}
