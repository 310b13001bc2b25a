import type { Catalogue, Tool, ToolCall } from "@tercet/contracts";
import { type Logger, Redactor, type ToolConfig } from "@tercet/runtime";
import type { BuiltIn } from "../workspace/definitions.ts";
import { catalogueOf, type Routes } from "./catalogue.ts";
import { McpServer } from "./server.ts";
import type { CallOptions, Toolbox, ToolReply } from "./toolbox.ts";

/** A name that is asked for and not listed may be of a tool that is new. */
const RELIST_FOR_UNKNOWN_MS = 1_000;

/** The tools of every configured server, under the names `<server>__<tool>`. */
export class McpToolbox implements Toolbox {
  readonly started: Promise<void>;
  readonly #servers: McpServer[];
  readonly #rules: ToolConfig["rules"];
  readonly redactor: Redactor;
  readonly #builtIn: BuiltIn;
  #current: { catalogue: Catalogue; routes: Routes } | undefined;

  constructor(
    { servers, rules, secrets }: ToolConfig,
    { log, signal }: { log: Logger; signal: AbortSignal },
    builtIn: BuiltIn,
  ) {
    const onChange = () => {
      this.#current = undefined;
    };
    this.redactor = new Redactor(secrets);
    const context = { log, signal, redactor: this.redactor, onChange };
    this.#servers = Object.entries(servers).map(([name, config]) => new McpServer(name, config, context));
    this.#rules = rules;
    this.#builtIn = builtIn;
    this.started = this.refresh();
  }

  get catalogue(): Catalogue {
    return this.#listed().catalogue;
  }

  /** Tries each server that is down. One that stays down is named in the catalogue, and the others work. */
  async refresh(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.connect().then(() => server.relist())));
  }

  async reach(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const route = this.#listed().routes.get(name);
    const server = route?.server ?? this.#servers.find((candidate) => name.startsWith(`${candidate.name}__`));
    await server?.reach(signal);
    if (!route) await server?.relist(RELIST_FOR_UNKNOWN_MS);
    return this.catalogue.tools.find((tool) => tool.name === name);
  }

  async call(tool: Tool, call: ToolCall, options: CallOptions): Promise<ToolReply> {
    const route = this.#listed().routes.get(tool.name);
    if (!route) return { ok: false, text: `There is no tool ${tool.name}.`, not_made: true };
    const refusal = tool.effect === "read" ? undefined : this.redactor.refusalOf(call.arguments);
    if (refusal) return refusal;
    return route.server.call(route.listed, call, { ...options, timeout: route.timeout });
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  #listed() {
    this.#current ??= catalogueOf(this.#servers, this.#rules, this.#builtIn);
    return this.#current;
  }
}
