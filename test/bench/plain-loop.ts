import Anthropic from "@anthropic-ai/sdk";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const MARKER = { cache_control: { type: "ephemeral" } };

/** The least that does the same work: one model with the server's tools and policy, and no plan, check or record. */
export async function startPlainLoop({ baseURL, model, server }) {
  const claude = new Anthropic({ baseURL, apiKey: "test", maxRetries: 0 });
  const shop = new Client({ name: "plain-loop", version: "1.0.0" });
  await shop.connect(new StdioClientTransport(server));
  const listed = (await shop.listTools()).tools;
  const tools = listed.map(({ name, description, inputSchema }) => ({
    name: `shop__${name}`,
    description,
    input_schema: inputSchema,
  }));
  const system = [
    { type: "text", text: `You are a shop's support agent.\n\n${shop.getInstructions()}`, ...MARKER },
  ];

  const isRead = (use) => listed.find(({ name }) => `shop__${name}` === use.name).annotations.readOnlyHint;
  async function call({ id, name, input }) {
    const { content } = await shop.callTool({ name: name.replace("shop__", ""), arguments: input });
    return { type: "tool_result", tool_use_id: id, content };
  }
  async function callAll(uses) {
    if (uses.every(isRead)) return Promise.all(uses.map(call));
    const results = [];
    for (const use of uses) results.push(await call(use));
    return results;
  }

  async function run({ goal, input }) {
    const messages = [{ role: "user", content: `${goal}\n\n${JSON.stringify(input)}` }];
    for (;;) {
      const request = { model, max_tokens: 16_000, system, tools, messages, ...MARKER };
      const { content, stop_reason } = await claude.messages.create(request);
      if (stop_reason !== "tool_use") return content.at(-1).text;
      const results = await callAll(content.filter(({ type }) => type === "tool_use"));
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  }
  return { run, close: () => shop.close() };
}
