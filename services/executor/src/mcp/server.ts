import { type Client, ProtocolError } from "@modelcontextprotocol/client";
import { excerpt, messageOf, sleep } from "@tercet/base";
import type { Redactor, ToolServer } from "@tercet/config";
import type { Logger } from "@tercet/runtime";
import { connectToServer, ping } from "./connection.ts";
import { listTools, type ToolListing } from "./list-tools.ts";
import { findCause, NoAnswerError, RateLimitError } from "./refusals.ts";
import { watchForToolChanges } from "./tool-changes.ts";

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
 * One MCP server, over stdio or HTTP. The server is restarted or reconnected whenever it is found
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

  get redactor(): Redactor {
    return this.#deps.redactor;
  }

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
    await Promise.all([this.#pendingConnection, this.#pendingPing]);
    const client = this.#client;
    this.#client = undefined;
    await client?.close();
  }

  async #openConnection(): Promise<Client | undefined> {
    const { signal, redactor } = this.#deps;
    const onChanged = () =>
      void Promise.resolve(this.#pendingConnection).then(() => this.listToolsIfStale(0));
    const lastStderrLines: string[] = [];
    const onStderr = (raw: string) => {
      const line = redactor.text(raw);
      this.#deps.log.debug(line);
      // Stack frames and blank lines are left out, because they would push the cause out of the few lines
      // that are kept.
      if (/^[^\s{}]/.test(line) && lastStderrLines.push(line) > 4) lastStderrLines.shift();
    };
    let client: Client | undefined;
    try {
      client = await connectToServer(this.#config, { signal, onStderr });
      void watchForToolChanges(client, { onChanged, signal });
      this.listing = await listTools(client, this.#deps);
      this.#listedAt = Date.now();
      client.onclose = () => this.#dropClient(client, "it closed the connection");
      this.problem = undefined;
      this.#client = client;
    } catch (error) {
      await client?.close().catch(() => undefined);
      const reason = redactor.text(messageOf(findCause(error, NoAnswerError) ?? error)).replace(/\.$/, "");
      const stderrNote =
        lastStderrLines.length > 0 ? ` It said: ${excerpt(lastStderrLines.join(" | "), 600)}` : "";
      this.problem = `The tool server ${this.name} did not start: ${reason}.${stderrNote}`;
    }
    return this.#client;
  }

  /**
   * Runs after a call got no answer. A server that is only slow at one tool still answers the ping, and keeps
   * its connection.
   */
  pingAndDropIfDead(client: Client): void {
    this.#pendingPing ??= ping(client, { timeout: PING_TIMEOUT_MS, signal: this.#deps.signal })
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

  #dropClient(client: Client | undefined, reason: string): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    this.#deps.log.warn(
      `The tool server was lost (${this.#deps.redactor.text(reason)}), and will be started again`,
    );
  }
}
