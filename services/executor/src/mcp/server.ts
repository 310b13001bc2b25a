import { type Client, ProtocolError } from "@modelcontextprotocol/client";
import { excerpt, messageOf, sleep } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import type { Redactor, ToolServer } from "@tercet/config";
import type { Logger } from "@tercet/runtime";
import { ServerCredentials } from "../oauth/credentials.ts";
import { connectToServer, ping } from "./connection.ts";
import { questionRouterOf } from "./elicitation.ts";
import type { HttpServer } from "./http-transport.ts";
import { listTools, type ToolListing } from "./list-tools.ts";
import { AccessDeniedError, findCause, NoAnswerError, neverReachedTool, RateLimitError } from "./refusals.ts";
import { watchForToolChanges } from "./tool-changes.ts";

const PING_TIMEOUT_MS = 5_000;
/** How long a call waits for a server that is down. */
const WAIT_FOR_SERVER_MS = 10_000;
const RECONNECT_DELAY_MS = 500;
/** How often the tools are listed again, in case the server does not announce changes. */
const RELIST_MS = 60_000;

interface McpServerDeps {
  log: Logger;
  bus: Transport;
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
  readonly #target:
    | { config: Exclude<ToolServer, HttpServer> }
    | { config: HttpServer; access: ServerCredentials };
  readonly #deps: McpServerDeps;
  #client: Client | undefined;
  /** Connections that were given up, and stay open only for the calls that were sent on them. */
  readonly #drainingClients = new Set<Client>();
  #pendingConnection: Promise<Client | undefined> | undefined;
  #pendingPing: Promise<void> | undefined;
  #pendingListing: Promise<void> = Promise.resolve();
  #listedAt = 0;

  get redactor(): Redactor {
    return this.#deps.redactor;
  }

  get #credentials(): ServerCredentials | undefined {
    return "access" in this.#target ? this.#target.access : undefined;
  }

  constructor(name: string, config: ToolServer, deps: McpServerDeps) {
    this.name = name;
    this.#deps = { ...deps, log: deps.log.child({ tool_server: name }) };
    this.#target =
      "url" in config
        ? { config, access: new ServerCredentials({ ...this.#deps, name, config }) }
        : { config };
  }

  /**
   * Renews the server's token if that is due, and tries once to connect unless the server is already connected.
   * Concurrent callers share the same try.
   */
  async connect(): Promise<Client | undefined> {
    await this.#updateToken();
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
      const client = this.#client;
      if (!client || Date.now() - this.#listedAt < olderThanMs) return;
      this.#listedAt = Date.now();
      this.listing = await listTools(client, this.#deps).catch((error: unknown) => {
        if (neverReachedTool(error)) this.pingAndDropIfDead(client);
        return this.listing;
      });
      this.#deps.onChange();
    });
    return this.#pendingListing;
  }

  async close(): Promise<void> {
    await Promise.all([this.#pendingConnection, this.#pendingPing, this.#credentials?.whenIdle()]);
    const client = this.#client;
    this.#client = undefined;
    await Promise.all([client, ...this.#drainingClients].map((open) => open?.close()));
  }

  /** Another token may be another account's, with other tools, or may be none at all. */
  async #updateToken(): Promise<void> {
    const token = this.#credentials?.token;
    await this.#credentials?.update();
    if (this.#credentials?.token !== token) this.#listedAt = 0;
  }

  /** Acts once more if the server refused its token, and there is now another. Never use this to call a tool. */
  async #withNewTokenIfRefused<T>(act: () => Promise<T>): Promise<T> {
    const token = this.#credentials?.token;
    try {
      return await act();
    } catch (error) {
      if (findCause(error, AccessDeniedError)?.status !== 401) throw error;
      await this.#updateToken();
      if (this.#credentials?.token === token) throw error;
      return act();
    }
  }

  async #openConnection(): Promise<Client | undefined> {
    const lastStderrLines: string[] = [];
    try {
      this.#client = await this.#withNewTokenIfRefused(() => this.#startClient(lastStderrLines));
      this.problem = undefined;
    } catch (error) {
      this.problem = this.redactor.text(this.#describeFailureToStart(error, lastStderrLines));
    }
    return this.#client;
  }

  async #startClient(lastStderrLines: string[]): Promise<Client> {
    const { signal, log } = this.#deps;
    const onStderr = (raw: string) => {
      const line = this.redactor.text(raw);
      log.debug(line);
      // Stack frames and blank lines are left out, because they would push the cause out of the few lines
      // that are kept.
      if (/^[^\s{}]/.test(line) && lastStderrLines.push(line) > 4) lastStderrLines.shift();
    };
    const target = this.#target;
    const client = await connectToServer("access" in target ? target : { ...target, onStderr }, signal);
    const onChanged = () =>
      void Promise.resolve(this.#pendingConnection).then(() => this.listToolsIfStale(0));
    void watchForToolChanges(client, { onChanged, signal });
    this.listing = await listTools(client, this.#deps).catch(async (error: unknown) => {
      await client.close().catch(() => undefined);
      throw error;
    });
    this.#listedAt = Date.now();
    client.onclose = () => this.#dropClient(client, "it closed the connection");
    return client;
  }

  #describeFailureToStart(error: unknown, lastStderrLines: string[]): string {
    const denial = findCause(error, AccessDeniedError);
    if (denial && this.#credentials) return this.#credentials.explain(denial.denial);
    const reason = messageOf(findCause(error, NoAnswerError) ?? error).replace(/\.$/, "");
    const stderrNote =
      lastStderrLines.length > 0 ? ` It said: ${excerpt(lastStderrLines.join(" | "), 600)}` : "";
    return `The tool server ${this.name} did not start: ${reason}.${stderrNote}`;
  }

  /**
   * Runs after a call got no answer, or was turned away. A server that is only slow at one tool still answers the ping,
   * and keeps its connection. So does a server that only wants a new token.
   */
  pingAndDropIfDead(client: Client): void {
    const { signal } = this.#deps;
    if (client !== this.#client) return;
    this.#pendingPing ??= this.#ping(client)
      .catch(async (error: unknown) => {
        if (error instanceof ProtocolError || error instanceof RateLimitError || signal.aborted) return;
        this.#dropClient(client, messageOf(error));
        if (neverReachedTool(error)) void this.#closeWhenDrained(client);
        else await client.close().catch(() => undefined);
      })
      .finally(() => {
        this.#pendingPing = undefined;
      });
  }

  /**
   * The SDK does not tell a call that the answer to its question was refused, so the token is tried first. Resolves to
   * the explanation if the server refuses every token that can be had.
   */
  async renewTokenIfRefused(client: Client): Promise<string | undefined> {
    if (!this.#credentials) return undefined;
    return this.#ping(client).then(
      () => undefined,
      (error: unknown) =>
        error instanceof AccessDeniedError && error.status === 401 ? error.message : undefined,
    );
  }

  async #ping(client: Client): Promise<void> {
    const { signal } = this.#deps;
    await this.#updateToken();
    await this.#withNewTokenIfRefused(() => ping(client, { timeout: PING_TIMEOUT_MS, signal }));
  }

  /**
   * A server that turns new requests away will still answer or refuse those that it has. Closing the connection at once
   * would leave each of them in doubt.
   */
  async #closeWhenDrained(client: Client): Promise<void> {
    this.#drainingClients.add(client);
    await questionRouterOf(client).whenNoCallIsOpen();
    await client.close().catch(() => undefined);
    this.#drainingClients.delete(client);
  }

  #dropClient(client: Client, reason: string): void {
    questionRouterOf(client).retire();
    if (this.#client !== client) return;
    this.#client = undefined;
    this.#deps.log.warn(
      `The tool server was lost (${this.#deps.redactor.text(reason)}), and will be started again`,
    );
  }
}
