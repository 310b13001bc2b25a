import { Client, ProtocolError, type Transport } from "@modelcontextprotocol/client";
import { excerpt, LONGEST_TIMER_MS, messageOf, sleep } from "@tercet/base";
import type { Redactor, ToolServer } from "@tercet/config";
import type { ToolCall } from "@tercet/contracts";
import type { Logger } from "@tercet/runtime";
import manifest from "../../../../package.json" with { type: "json" };
import { type CallOptions, ErrorReply, type ToolReply, WORKER_STOPPED_REPLY } from "../tools/toolbox.ts";
import { createHttpTransport } from "./http-transport.ts";
import { type ListedTool, listTools, type ToolListing } from "./list-tools.ts";
import {
  isAboutTheResult,
  isRefusalOfCall,
  neverReachedTool,
  RateLimitError,
  wasRejectedBeforeRunning,
} from "./refusals.ts";
import { StdioTransport } from "./stdio-transport.ts";
import { toolReplyFrom } from "./tool-reply.ts";

const CONNECT_TIMEOUT_MS = 60_000;
const PING_TIMEOUT_MS = 5_000;
/** How long a call waits for a server that is down. */
const WAIT_FOR_SERVER_MS = 10_000;
const RECONNECT_DELAY_MS = 500;
/** How often the tools are listed again, in case the server does not announce changes. */
const RELIST_MS = 60_000;

interface McpServerDeps {
  log: Logger;
  redactor: Redactor;
  /** Aborting this signal ends any try to connect. */
  signal: AbortSignal;
  /** Called when `listing` or `problem` may have changed. */
  onChange(): void;
}

/**
 * One MCP server, over stdio or streamable HTTP. The server is restarted or reconnected whenever it is found
 * to be down.
 */
export class McpServer {
  readonly name: string;
  /**
   * The tools as they were last listed. The list is kept when the connection is lost, so that a restart does
   * not change the catalogue.
   */
  listing: ToolListing = { tools: [], unreadable: [] };
  problem: string | undefined;
  wasTried = false;
  readonly #config: ToolServer;
  readonly #deps: McpServerDeps;
  #client: Client | undefined;
  #pendingConnection: Promise<Client | undefined> | undefined;
  #pendingPing: Promise<void> | undefined;
  #pendingListing: Promise<void> = Promise.resolve();
  #listedAt = 0;

  constructor(name: string, config: ToolServer, deps: McpServerDeps) {
    this.name = name;
    this.#config = config;
    this.#deps = { ...deps, log: deps.log.child({ tool_server: name }) };
  }

  /** Tries once to connect, unless the server is already connected. Concurrent callers share the same try. */
  async connect(): Promise<Client | undefined> {
    await this.#pendingPing;
    if (this.#client) return this.#client;
    this.#pendingConnection ??= this.#openConnection().finally(() => {
      this.#pendingConnection = undefined;
      this.wasTried = true;
      this.#deps.onChange();
    });
    return this.#pendingConnection;
  }

  async waitForConnection(signal: AbortSignal): Promise<Client> {
    for (const giveUpAt = Date.now() + WAIT_FOR_SERVER_MS; ; await sleep(RECONNECT_DELAY_MS, signal)) {
      const client = await this.connect();
      if (client) return client;
      signal.throwIfAborted();
      if (Date.now() >= giveUpAt) throw new Error(this.problem);
    }
  }

  async call(
    tool: ListedTool,
    call: ToolCall,
    { timeout, maxTotalMs, signal, waitForClearance }: CallOptions & { timeout: number },
  ): Promise<ToolReply> {
    const { redactor } = this.#deps;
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
      const client = await this.waitForConnection(options.signal).catch(notMadeReply);
      if (!(client instanceof Client)) return client;
      if (waitForClearance && !(await waitForClearance())) return WORKER_STOPPED_REPLY;
      try {
        const reply = toolReplyFrom(await client.callTool(params, { ...options, toolDefinition }), redactor);
        return !reply.ok && isRefusalOfCall(reply.text, tool.calledAs) ? { ...reply, not_made: true } : reply;
      } catch (error) {
        if (wasRejectedBeforeRunning(error)) return notMadeReply(error);
        if (error instanceof RateLimitError)
          return { ok: false, text: error.message, rate_limit: { retry_after_ms: error.retryAfterMs } };
        // The original errors are not passed on, because their causes may contain a secret.
        if (error instanceof ProtocolError && !isAboutTheResult(error.message))
          throw new ErrorReply(redactedMessageOf(error));
        if (!options.signal.aborted) this.#pingAndDropIfDead(client);
        if (!neverReachedTool(error)) throw new Error(redactedMessageOf(error));
        if (tries > 1) return notMadeReply(error);
      }
    }
  }

  /**
   * Reads the list of tools again if the list is older than `olderThanMs`. If that fails, the last list is
   * kept.
   */
  listToolsIfStale(olderThanMs = RELIST_MS): Promise<void> {
    this.#pendingListing = this.#pendingListing.then(async () => {
      if (!this.#client || Date.now() - this.#listedAt < olderThanMs) return;
      this.#listedAt = Date.now();
      this.listing = await listTools(this.#client, this.#deps).catch(() => this.listing);
      this.#deps.onChange();
    });
    return this.#pendingListing;
  }

  async close(): Promise<void> {
    await this.#pendingConnection;
    const client = this.#client;
    this.#client = undefined;
    await client?.close();
  }

  async #openConnection(): Promise<Client | undefined> {
    const { signal, redactor } = this.#deps;
    const onChanged = () =>
      void Promise.resolve(this.#pendingConnection).then(() => this.listToolsIfStale(0));
    const client = new Client(
      { name: "tercet", version: manifest.version },
      { listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } } },
    );
    const lastStderrLines: string[] = [];
    try {
      signal.throwIfAborted();
      await client.connect(this.#createTransport(lastStderrLines), { timeout: CONNECT_TIMEOUT_MS, signal });
      this.listing = await listTools(client, this.#deps);
      this.#listedAt = Date.now();
      client.onclose = () => this.#dropClient(client, "it closed the connection");
      this.problem = undefined;
      this.#client = client;
    } catch (error) {
      await client.close().catch(() => undefined);
      const stderrNote =
        lastStderrLines.length > 0 ? ` It said: ${excerpt(lastStderrLines.join(" | "), 600)}` : "";
      this.problem = `The tool server ${this.name} did not start: ${redactor.text(messageOf(error))}.${stderrNote}`;
    }
    return this.#client;
  }

  /**
   * Runs after a call got no answer. A server that is only slow at one tool still answers the ping, and keeps
   * its connection.
   */
  #pingAndDropIfDead(client: Client): void {
    this.#pendingPing ??= client
      .ping({ timeout: PING_TIMEOUT_MS, signal: this.#deps.signal })
      .then(
        () => undefined,
        async (error: unknown) => {
          if (error instanceof ProtocolError || error instanceof RateLimitError || this.#deps.signal.aborted)
            return;
          this.#dropClient(client, messageOf(error));
          await client.close().catch(() => undefined);
        },
      )
      .finally(() => {
        this.#pendingPing = undefined;
      });
  }

  #dropClient(client: Client, reason: string): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    this.#deps.log.warn(
      `The tool server was lost (${this.#deps.redactor.text(reason)}), and will be started again`,
    );
  }

  #createTransport(lastStderrLines: string[]): Transport {
    const config = this.#config;
    if ("url" in config) return createHttpTransport(config);
    return new StdioTransport(config, (raw) => {
      const line = this.#deps.redactor.text(raw);
      this.#deps.log.debug(line);
      // Stack frames and blank lines are left out, because they would push the cause out of the few lines
      // that are kept.
      if (/^[^\s{}]/.test(line) && lastStderrLines.push(line) > 4) lastStderrLines.shift();
    });
  }
}
