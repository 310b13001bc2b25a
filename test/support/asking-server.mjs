// An MCP server whose tools ask a person. Each tool notes in a file whenever its handler starts, as a tool would that
// has an effect before it asks.
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inputRequired, McpServer, UrlElicitationRequiredError } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const SEATS = {
  type: "object",
  properties: { seats: { type: "integer", minimum: 1, maximum: 9 } },
  required: ["seats"],
};

const saying = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const formAbout = (key) => ({ message: `Seats for ${key}?`, requestedSchema: SEATS });

export function askingServer(notes) {
  const server = new McpServer({ name: "asking", version: "1.0.0" });
  const note = (entry) => appendFileSync(notes, `${JSON.stringify(entry)}\n`);
  const inputSchema = z.looseObject({ key: z.string() });
  const tool = (name, readOnlyHint, handle) =>
    server.registerTool(
      name,
      { inputSchema, annotations: { readOnlyHint, destructiveHint: false } },
      (args, { mcpReq }) => {
        note({ key: args.key, event: "began", idempotency_key: mcpReq._meta["tercet/idempotency_key"] });
        return handle(args, mcpReq);
      },
    );

  async function askInOpenCall({ key, times = 1, together, delay = 0, timeout = 600_000, params }, request) {
    await sleep(delay);
    const ask = (about) =>
      request.send({ method: "elicitation/create", params: params ?? formAbout(about) }, { timeout });
    try {
      const answers = together ? await Promise.all(together.map(ask)) : [];
      while (!together && answers.length < times) answers.push(await ask(key));
      return saying({ key, answers });
    } catch (error) {
      note({ key, event: error.message });
      throw error;
    }
  }
  for (const name of ["book", "hire", "rent"]) tool(name, false, askInOpenCall);
  tool("quote", true, askInOpenCall);
  for (const name of ["guess", "estimate"])
    tool(name, true, (args, request) => askInOpenCall(args, request).catch(() => saying("the default")));
  tool("slow", true, async ({ key }) => {
    while (!existsSync(`${notes}.${key}`)) await sleep(20);
    return saying(key);
  });
  tool("crash", false, () => process.exit(1));
  tool("sample", true, (_args, request) =>
    request.send({ method: "sampling/createMessage", params: { messages: [], maxTokens: 1 } }),
  );
  tool("pay", false, ({ key, url }) => {
    if (existsSync(`${notes}.${key}`)) return saying("paid");
    throw new UrlElicitationRequiredError([{ mode: "url", message: "Sign in", url, elicitationId: key }]);
  });
  tool("reserve", false, ({ key, needsModel, forgets }, request) => {
    if (needsModel)
      return inputRequired({
        inputRequests: { a: inputRequired.createMessage({ messages: [], maxTokens: 1 }) },
      });
    if (request.inputResponses && forgets)
      return { ...saying(""), isError: true, content: [{ type: "text", text: "Tool reserve not found" }] };
    if (request.inputResponses) return saying({ state: request.requestState(), ...request.inputResponses });
    const inputRequests = {
      seats: inputRequired.elicit(formAbout(key)),
      terms: inputRequired.elicitUrl({ message: "Read the terms", url: "https://terms.example/1" }),
    };
    return inputRequired({ inputRequests, requestState: `state of ${key}` });
  });
  return server;
}

if (process.env.ASKING_NOTES)
  serveStdio(
    () => askingServer(process.env.ASKING_NOTES),
    process.env.ASKING_ERA === "new" ? { legacy: "reject" } : {},
  );
