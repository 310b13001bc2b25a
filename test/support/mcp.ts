import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { TERCET } from "./processes.ts";

/** The official client, on a `tercet mcp` of its own. */
export async function connectMcp({ env, cwd, args = [] }) {
  const client = new Client({ name: "test", version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [TERCET, "mcp", ...args],
    env: { ...process.env, ...env },
    cwd,
    stderr: "ignore",
  });
  await client.connect(transport);
  // From here on, it holds each answer against its tool's output schema.
  const { tools } = await client.listTools();
  async function call(name, given = {}) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: given });
    if (isError) throw new Error(content[0].text);
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return structuredContent;
  }
  return { tools, call, pid: transport.pid, close: () => client.close() };
}
