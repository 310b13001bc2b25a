import { Client, ProtocolError, type Transport } from "@modelcontextprotocol/client";
import { LONGEST_TIMER_MS, pause } from "@tercet/bus";
import { excerpt, messageOf, type ToolCall } from "@tercet/contracts";
import type { Logger, Redactor, ToolServer } from "@tercet/runtime";
import manifest from "../../../../package.json" with { type: "json" };
import { ChildTransport } from "./child-transport.ts";
import { httpTransport } from "./http-transport.ts";
import { type Listed, type Listing, listTools } from "./listing.ts";
import {
  isAboutTheResult,
  isRefusalOfCall,
  neverArrived,
  RateLimitError,
  wasTurnedDown,
} from "./refusals.ts";
import { replyFrom } from "./reply.ts";
import { type CallOptions, ErrorReply, STOPPED, type ToolReply } from "./toolbox.ts";

const CONNECT_TIMEOUT_MS = 60_000;
const PING_TIMEOUT_MS = 5_000;
/** How long a call waits for a server that is down. */
const PATIENCE_MS = 10_000;
const RECONNECT_DELAY_MS = 500;
/** For a server that does not say when its tools change. */
const RELIST_MS = 60_000;

interface ServerContext {
  log: Logger;
  redactor: Redactor;
  /** Ends any attempt to connect. */
  signal: AbortSignal;
  /** Told when `listing` or `problem` may have changed. */
  onChange(): void;
}

/** One MCP server, over stdio or streamable HTTP. It is started or reconnected whenever it is found down. */
export class McpServer {
  readonly name: string;
  /** As last listed. They outlast a connection, so that a restart does not change the catalogue. */
  listing: Listing = { tools: [], unreadable: [] };
  problem: string | undefined;
  wasTried = false;
  readonly #config: ToolServer;
  readonly #context: ServerContext;
  #client: Client | undefined;
  #connecting: Promise<Client | undefined> | undefined;
  #checking: Promise<void> | undefined;
  #listing: Promise<void> = Promise.resolve();
  #listedAt = 0;

  constructor(name: string, config: ToolServer, context: ServerContext) {
    this.name = name;
    this.#config = config;
    this.#context = { ...context, log: context.log.child({ tool_server: name }) };
  }

  /** Tries once, unless the server is up. Callers at the same time share the try. */
  async connect(): Promise<Client | undefined> {
    await this.#checking;
    if (this.#client) return this.#client;
    this.#connecting ??= this.#open().finally(() => {
      this.#connecting = undefined;
      this.wasTried = true;
      this.#context.onChange();
    });
    return this.#connecting;
  }

  async reach(signal: AbortSignal): Promise<Client> {
    for (const giveUpAt = Date.now() + PATIENCE_MS; ; await pause(RECONNECT_DELAY_MS, signal)) {
      const client = await this.connect();
      if (client) return client;
      signal.throwIfAborted();
      if (Date.now() >= giveUpAt) throw new Error(this.problem);
    }
  }

  async call(
    tool: Listed,
    call: ToolCall,
    { timeout, longestMs, signal, maySend }: CallOptions & { timeout: number },
  ): Promise<ToolReply> {
    const { redactor } = this.#context;
    const said = (error: unknown) => redactor.text(messageOf(error));
    const options = {
      signal,
      timeout: Math.min(timeout, LONGEST_TIMER_MS),
      maxTotalTimeout: Math.max(timeout, longestMs),
      resetTimeoutOnProgress: true,
      // A server reports progress only to a client that listens for it.
      onprogress() {},
    };
    const params = {
      name: tool.calledAs,
      arguments: call.arguments,
      _meta: { "tercet/idempotency_key": call.idempotency_key },
    };
    // Without an output schema the client cannot throw away the reply of a tool that has already run.
    const toolDefinition = {
      name: tool.calledAs,
      inputSchema: { ...tool.inputSchema, type: "object" as const },
    };
    const notMade = (error: unknown) => ({
      ok: false,
      text: `The call was not made. ${said(error)}`,
      not_made: true,
    });

    for (let tries = 1; ; tries++) {
      const client = await this.reach(options.signal).catch(notMade);
      if (!(client instanceof Client)) return client;
      if (maySend && !(await maySend())) return STOPPED;
      try {
        const reply = replyFrom(await client.callTool(params, { ...options, toolDefinition }), redactor);
        return !reply.ok && isRefusalOfCall(reply.text, tool.calledAs) ? { ...reply, not_made: true } : reply;
      } catch (error) {
        if (wasTurnedDown(error)) return notMade(error);
        if (error instanceof RateLimitError)
          return { ok: false, text: error.message, rate_limit: { retry_after_ms: error.retryAfterMs } };
        // New errors, because their causes may hold a secret too.
        if (error instanceof ProtocolError && !isAboutTheResult(error.message))
          throw new ErrorReply(said(error));
        if (!options.signal.aborted) this.#check(client);
        if (!neverArrived(error)) throw new Error(said(error));
        if (tries > 1) return notMade(error);
      }
    }
  }

  /** Reads the list of tools again, if it is older than this. A failure leaves the last list standing. */
  relist(olderThanMs = RELIST_MS): Promise<void> {
    this.#listing = this.#listing.then(async () => {
      if (!this.#client || Date.now() - this.#listedAt < olderThanMs) return;
      this.#listedAt = Date.now();
      this.listing = await listTools(this.#client, this.#context).catch(() => this.listing);
      this.#context.onChange();
    });
    return this.#listing;
  }

  async close(): Promise<void> {
    await this.#connecting;
    const client = this.#client;
    this.#client = undefined;
    await client?.close();
  }

  async #open(): Promise<Client | undefined> {
    const { signal, redactor } = this.#context;
    const onChanged = () => void Promise.resolve(this.#connecting).then(() => this.relist(0));
    const client = new Client(
      { name: "tercet", version: manifest.version },
      { listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } } },
    );
    const lastWords: string[] = [];
    try {
      signal.throwIfAborted();
      await client.connect(this.#transport(lastWords), { timeout: CONNECT_TIMEOUT_MS, signal });
      this.listing = await listTools(client, this.#context);
      this.#listedAt = Date.now();
      client.onclose = () => this.#lose(client, "it closed the connection");
      this.problem = undefined;
      this.#client = client;
    } catch (error) {
      await client.close().catch(() => undefined);
      const said = lastWords.length > 0 ? ` It said: ${excerpt(lastWords.join(" | "), 600)}` : "";
      this.problem = `The tool server ${this.name} did not start: ${redactor.text(messageOf(error))}.${said}`;
    }
    return this.#client;
  }

  /** After a call that got no answer. A server that is only slow at one tool still answers a ping. */
  #check(client: Client): void {
    this.#checking ??= client
      .ping({ timeout: PING_TIMEOUT_MS, signal: this.#context.signal })
      .then(
        () => undefined,
        async (error: unknown) => {
          if (
            error instanceof ProtocolError ||
            error instanceof RateLimitError ||
            this.#context.signal.aborted
          )
            return;
          this.#lose(client, messageOf(error));
          await client.close().catch(() => undefined);
        },
      )
      .finally(() => {
        this.#checking = undefined;
      });
  }

  #lose(client: Client, why: string): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    this.#context.log.warn(
      `The tool server was lost (${this.#context.redactor.text(why)}), and will be started again`,
    );
  }

  #transport(lastWords: string[]): Transport {
    const config = this.#config;
    if ("url" in config) return httpTransport(config);
    return new ChildTransport(config, (raw) => {
      const line = this.#context.redactor.text(raw);
      this.#context.log.debug(line);
      // Stack frames and blank lines would crowd out the cause.
      if (/^[^\s{}]/.test(line) && lastWords.push(line) > 4) lastWords.shift();
    });
  }
}
