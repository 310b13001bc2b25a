import { Redactor, type ToolConfig } from "@tercet/config";
import type { Catalogue, Tool, ToolCall } from "@tercet/contracts";
import type { ServiceContext } from "@tercet/runtime";
import { callTool } from "../mcp/call-tool.ts";
import { McpServer } from "../mcp/server.ts";
import type { BuiltInTools } from "../workspace/tool-definitions.ts";
import { catalogueOf, type ToolRoutes } from "./catalogue.ts";
import type { CallOptions, Toolbox, ToolReply } from "./toolbox.ts";

/**
 * A call to an unlisted name may be for a tool that is new, so the server's list is read again if it is older
 * than this.
 */
const RELIST_FOR_UNKNOWN_MS = 1_000;

/** The tools of every configured server, under the names `<server>__<tool>`. */
export class McpToolbox implements Toolbox {
  readonly whenStarted: Promise<void>;
  readonly #servers: McpServer[];
  readonly #rules: ToolConfig["rules"];
  readonly #configWarnings: string[];
  readonly redactor: Redactor;
  readonly #builtInTools: BuiltInTools;
  #cachedCatalogue: { catalogue: Catalogue; routes: ToolRoutes } | undefined;

  constructor(
    { servers, rules, secrets, warnings }: ToolConfig,
    { log, signal, bus }: Pick<ServiceContext, "log" | "signal" | "bus">,
    builtInTools: BuiltInTools,
  ) {
    const onChange = () => {
      this.#cachedCatalogue = undefined;
    };
    this.redactor = new Redactor(secrets);
    const context = { log, signal, bus, redactor: this.redactor, onChange };
    this.#servers = Object.entries(servers).map(([name, config]) => new McpServer(name, config, context));
    this.#rules = rules;
    this.#configWarnings = warnings;
    this.#builtInTools = builtInTools;
    this.whenStarted = this.connectAndListTools();
  }

  get catalogue(): Catalogue {
    return this.#catalogueAndRoutes().catalogue;
  }

  /**
   * Tries to connect to each server that is down, and reads any old list again. A server that stays down is
   * named in the catalogue's problems, and the other servers still work.
   */
  async connectAndListTools(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.connect().then(() => server.listToolsIfStale())));
  }

  async waitForTool(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const route = this.#catalogueAndRoutes().routes.get(name);
    const server = route?.server ?? this.#servers.find((candidate) => name.startsWith(`${candidate.name}__`));
    await server?.waitForConnection(signal);
    if (!route) await server?.listToolsIfStale(RELIST_FOR_UNKNOWN_MS);
    return this.catalogue.tools.find((tool) => tool.name === name);
  }

  async call(tool: Tool, call: ToolCall, options: CallOptions): Promise<ToolReply> {
    const route = this.#catalogueAndRoutes().routes.get(tool.name);
    if (!route) return { ok: false, text: `There is no tool ${tool.name}.`, not_made: true };
    const refusal = tool.effect === "read" ? undefined : this.redactor.refusalOf(call.arguments);
    if (refusal) return refusal;
    return callTool(route.server, route.listedTool, call, { ...options, timeout: route.timeout });
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  #catalogueAndRoutes() {
    if (!this.#cachedCatalogue) {
      this.#cachedCatalogue = catalogueOf(this.#servers, this.#rules, this.#builtInTools);
      this.#cachedCatalogue.catalogue.warnings.unshift(...this.#configWarnings);
    }
    return this.#cachedCatalogue;
  }
}
