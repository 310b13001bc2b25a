import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import {
  Client,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { excerpt, type JsonObject, messageOf } from "@tercet/contracts";
import type { Logger, ToolServer } from "@tercet/runtime";
import { replyFrom } from "./reply.ts";
import type { ToolReply } from "./toolbox.ts";

const CONNECT_TIMEOUT_MS = 60_000;

/** A server's replies that mean it never ran the tool. */
const NOT_RUN: number[] = [ProtocolErrorCode.InvalidParams, ProtocolErrorCode.MethodNotFound];

/** One MCP server, over stdio or streamable HTTP. */
export class McpServer {
  readonly name: string;
  readonly #config: ToolServer;
  readonly #log: Logger;
  readonly #client = new Client({ name: "tercet", version: "0.1.0" });
  #lastWords: string[] = [];

  constructor(name: string, config: ToolServer, log: Logger) {
    this.name = name;
    this.#config = config;
    this.#log = log.child({ tool_server: name });
  }

  /** Connects, and gives the server's tools. */
  async start(): Promise<ListedTool[]> {
    try {
      await this.#client.connect(this.#transport(), { timeout: CONNECT_TIMEOUT_MS });
      return (await this.#client.listTools()).tools;
    } catch (error) {
      await this.close();
      const said = this.#lastWords.length > 0 ? ` It said: ${excerpt(this.#lastWords.join(" | "), 600)}` : "";
      throw new Error(`The tool server ${this.name} did not start: ${messageOf(error)}.${said}`);
    }
  }

  async call(tool: ListedTool, args: JsonObject, timeoutMs: number): Promise<ToolReply> {
    // Without an output schema the client cannot throw away the reply of a tool that has already run.
    const options = { timeout: timeoutMs, toolDefinition: { ...tool, outputSchema: undefined } };
    try {
      return replyFrom(await this.#client.callTool({ name: tool.name, arguments: args }, options));
    } catch (error) {
      if (error instanceof ProtocolError && NOT_RUN.includes(error.code))
        return { ok: false, text: error.message };
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#client.close().catch(() => undefined);
  }

  #transport(): Transport {
    const config = this.#config;
    if ("url" in config) {
      return new StreamableHTTPClientTransport(new URL(config.url), {
        requestInit: { headers: config.headers },
      });
    }
    const transport = new StdioClientTransport({ ...config, stderr: "pipe" });
    if (transport.stderr instanceof Readable) {
      createInterface({ input: transport.stderr }).on("line", (line) => {
        this.#log.debug(line);
        // Stack frames and blank lines would crowd out the cause.
        if (/^[^\s{}]/.test(line)) this.#lastWords = [...this.#lastWords.slice(-3), line];
      });
    }
    return transport;
  }
}
