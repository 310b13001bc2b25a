import { Client, ProtocolError } from "@modelcontextprotocol/client";
import { LONGEST_TIMER_MS, messageOf } from "@tercet/base";
import type { ToolCall } from "@tercet/contracts";
import { type CallOptions, ErrorReply, type ToolReply, WORKER_STOPPED_REPLY } from "../tools/toolbox.ts";
import type { ListedTool } from "./list-tools.ts";
import {
  isAboutTheResult,
  isRefusalOfCall,
  neverReachedTool,
  RateLimitError,
  wasRejectedBeforeRunning,
} from "./refusals.ts";
import type { McpServer } from "./server.ts";
import { readToolReply } from "./tool-reply.ts";

/** Resolves with the tool's reply, good or bad. Rejects when it is unknown whether the tool ran. */
export async function callTool(
  server: McpServer,
  tool: ListedTool,
  call: ToolCall,
  { timeout, maxTotalMs, signal, waitForClearance }: CallOptions & { timeout: number },
): Promise<ToolReply> {
  const { redactor } = server;
  const redactedMessageOf = (error: unknown) => redactor.text(messageOf(error));
  const options = {
    signal,
    timeout: Math.min(timeout, LONGEST_TIMER_MS),
    maxTotalTimeout: Math.max(timeout, maxTotalMs),
    resetTimeoutOnProgress: true,
    // A server reports progress only to a client that listens for it.
    onprogress() {},
  };
  const params = {
    name: tool.calledAs,
    arguments: call.arguments,
    _meta: { "tercet/idempotency_key": call.idempotency_key },
  };
  // The client is given no output schema, so that it cannot reject the reply of a tool that has already
  // run.
  const toolDefinition = {
    name: tool.calledAs,
    inputSchema: { ...tool.inputSchema, type: "object" as const },
  };
  const notMadeReply = (error: unknown) => ({
    ok: false,
    text: `The call was not made. ${redactedMessageOf(error)}`,
    not_made: true,
  });

  for (let tries = 1; ; tries++) {
    const client = await server.waitForConnection(options.signal).catch(notMadeReply);
    if (!(client instanceof Client)) return client;
    if (waitForClearance && !(await waitForClearance())) return WORKER_STOPPED_REPLY;
    try {
      const result = await client.callTool(params, { ...options, toolDefinition });
      const reply = await readToolReply(result, { client, redactor, signal });
      return !reply.ok && isRefusalOfCall(reply.text, tool.calledAs) ? { ...reply, not_made: true } : reply;
    } catch (error) {
      if (wasRejectedBeforeRunning(error)) return notMadeReply(error);
      if (error instanceof RateLimitError)
        return { ok: false, text: error.message, rate_limit: { retry_after_ms: error.retryAfterMs } };
      // The original errors are not passed on, because their causes may contain a secret.
      if (error instanceof ProtocolError && !isAboutTheResult(error.message))
        throw new ErrorReply(redactedMessageOf(error));
      if (!options.signal.aborted) server.pingAndDropIfDead(client);
      if (!neverReachedTool(error)) throw new Error(redactedMessageOf(error));
      if (tries > 1) return notMadeReply(error);
    }
  }
}
