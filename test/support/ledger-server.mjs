// An MCP server that writes down every call it is given, as the outside world would remember it.
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const parent = process.ppid;
const server = new McpServer({ name: "ledger", version: "1.0.0" });

const inputSchema = z.looseObject({
  key: z.string(),
  fail: z.boolean().optional(),
  hold_until: z.string().optional().describe("A file that must exist before the call returns"),
  pad: z.number().optional().describe("How many characters to add to the reply"),
});

const TOOLS = {
  look: { readOnlyHint: true },
  pay: { destructiveHint: false },
  erase: undefined,
};

for (const [tool, annotations] of Object.entries(TOOLS)) {
  server.registerTool(
    tool,
    { description: `The ${tool} tool.`, inputSchema, annotations },
    async (args, { mcpReq }) => {
      if (args.fail) {
        const content = [{ type: "text", text: `${args.key} was declined` }];
        return { isError: true, content, _meta: { "tercet/not_made": true } };
      }
      const idempotency_key = mcpReq._meta?.["tercet/idempotency_key"];
      appendFileSync(
        process.env.LEDGER,
        `${JSON.stringify({ tool, ...args, idempotency_key, pid: process.pid })}\n`,
      );
      mcpReq.signal.addEventListener("abort", () => args.note_abort && writeFileSync(args.note_abort, ""));
      while (args.hold_until && !existsSync(args.hold_until)) await setTimeout(10);
      // Like a tool that runs its host out of memory.
      if (args.kill_parent_until && !existsSync(args.kill_parent_until)) process.kill(parent, "SIGKILL");
      await setTimeout(args.kill_parent_until ? 100 : Number(process.env.LEDGER_DELAY_MS ?? 0));
      if (args.list_of !== undefined) {
        const items = Array.from({ length: args.list_of }, (_, n) => ({ key: `${args.key}-${n + 1}` }));
        return { content: [{ type: "text", text: JSON.stringify(items) }] };
      }
      if (args.echo_meta) return { content: [{ type: "text", text: JSON.stringify(mcpReq._meta) }] };
      const text = `${tool} ${args.key} done${"x".repeat(args.pad ?? 0)}`;
      return {
        content: [{ type: "text", text }],
        structuredContent: args.pad
          ? undefined
          : (JSON.parse(args.structured_json ?? "null") ?? { tool, got: args }),
      };
    },
  );
}

process.stdin.on("end", () => process.exit());
await server.connect(new StdioServerTransport());
