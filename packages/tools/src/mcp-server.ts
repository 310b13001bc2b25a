import { randomUUID } from "node:crypto";
import { McpServer, type StandardSchemaWithJSON, type ToolAnnotations } from "@modelcontextprotocol/server";
import { findUnsafeJson } from "@tercet/base";
import { DECLARED_RULES_KEY, META_KEYS } from "@tercet/contracts";
import manifest from "../../../package.json" with { type: "json" };
import { resultOfCalling } from "./call-result.ts";
import { type CheckedTool, checkTools } from "./check-tools.ts";
import type { ServerOptions, Tools } from "./tool.ts";

/** Checks the tools at once. The SDK then calls the factory for each connection, or for each HTTP request. */
export function createServerFactory(tools: Tools, { instructions }: ServerOptions): () => McpServer {
  const checkedTools = checkTools(tools);
  return () => {
    const server = new McpServer(
      { name: "tercet-tools", version: manifest.version },
      { instructions, capabilities: { tools: { listChanged: false } } },
    );
    for (const checked of checkedTools) register(server, checked);
    return server;
  };
}

function register(server: McpServer, checked: CheckedTool): void {
  const { name, tool, rules } = checked;
  const hasRules = Object.values(rules).some((rule) => rule !== undefined);
  const definition = {
    description: tool.description,
    inputSchema: argumentSchemaOf(checked),
    annotations: annotationsOf(tool),
    _meta: hasRules ? { [DECLARED_RULES_KEY]: rules } : undefined,
  };
  server.registerTool(name, definition, (args, { mcpReq: { _meta, signal } }) => {
    const key = _meta?.[META_KEYS.idempotencyKey];
    // Other clients send no key, and each of their calls is a new one.
    const idempotencyKey = typeof key === "string" ? key : randomUUID();
    const [runId, scope] = [_meta?.[META_KEYS.runId], _meta?.[META_KEYS.scope]].map((value) =>
      typeof value === "string" ? value : undefined,
    );
    return resultOfCalling(() => tool.run(args, { idempotencyKey, runId, scope, signal }));
  });
}

/** The effect travels as MCP's own hints, so that other clients understand it too. */
function annotationsOf({ effect = "write", destructive = true }: Tools[string]): ToolAnnotations {
  if (effect === "read") return { readOnlyHint: true };
  return { readOnlyHint: false, idempotentHint: effect === "idempotent", destructiveHint: destructive };
}

/** The SDK's parser rounds a long number. A call with one is refused, or it could act on a neighbouring id. */
function argumentSchemaOf({ input, jsonSchema }: CheckedTool): StandardSchemaWithJSON {
  return {
    "~standard": {
      version: 1,
      vendor: "tercet",
      jsonSchema: { input: () => jsonSchema, output: () => jsonSchema },
      validate(args) {
        const unsafe = findUnsafeJson(args);
        return unsafe ? { issues: [unsafe] } : input["~standard"].validate(args);
      },
    },
  };
}
