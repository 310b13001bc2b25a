import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import { type Catalogue, type JsonObject, pathTo, type Tool, type ToolCall } from "@tercet/contracts";
import type { Logger, ToolConfig } from "@tercet/runtime";
import { matches, policyFor } from "./policy.ts";
import { McpServer } from "./server.ts";
import type { Toolbox, ToolReply } from "./toolbox.ts";

const MAX_NAME_LENGTH = 64;

/** The tools of every configured server, under the names `<server>__<tool>`. */
export class McpToolbox implements Toolbox {
  catalogue: Catalogue = { tools: [], problems: [] };
  readonly started: Promise<void>;
  readonly #servers: McpServer[];
  readonly #rules: ToolConfig["rules"];
  #routes = new Map<string, { server: McpServer; listed: ListedTool; timeout: number }>();

  constructor({ servers, rules }: ToolConfig, { log, signal }: { log: Logger; signal: AbortSignal }) {
    const context = { log, signal, onChange: () => this.#list() };
    this.#servers = Object.entries(servers).map(([name, config]) => new McpServer(name, config, context));
    this.#rules = rules;
    this.#list();
    this.started = this.connect();
  }

  /** Tries each server that is down. One that stays down is named in the catalogue, and the others work. */
  async connect(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.connect()));
  }

  async reach(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const unlisted = this.#servers.find((server) => name.startsWith(`${server.name}__`));
    await (this.#routes.get(name)?.server ?? unlisted)?.reach(signal);
    return this.catalogue.tools.find((tool) => tool.name === name);
  }

  async call(tool: Tool, call: ToolCall, signal: AbortSignal): Promise<ToolReply> {
    const route = this.#routes.get(tool.name);
    if (!route) return { ok: false, text: `There is no tool ${tool.name}.` };
    return route.server.call(route.listed, call, { timeout: route.timeout, signal });
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  /** In the config's order, so that every executor sends the same list and shares the prompt cache. */
  #list(): void {
    const starting = this.#servers.some(({ wasTried }) => !wasTried);
    const down = this.#servers.flatMap(({ problem }) => problem ?? []);
    this.catalogue = { tools: [], problems: [...down], starting };
    this.#routes = new Map();
    for (const server of this.#servers) for (const listed of server.tools) this.#add(server, listed);
    if (starting || down.length > 0) return;

    const { tools, problems } = this.catalogue;
    const unused = Object.keys(this.#rules).filter(
      (pattern) => !tools.some(({ name }) => matches(pattern, name)),
    );
    problems.push(
      ...unused.map((pattern) => `The rule tools.${pattern} matches no tool; names are <server>__<tool>.`),
    );
  }

  #add(server: McpServer, listed: ListedTool): void {
    const { tools, problems } = this.catalogue;
    const name = `${server.name}__${listed.name.replace(/[^\w-]/g, "_")}`;
    const obstacle = this.#obstacleTo(name, listed);
    if (obstacle) return void problems.push(`The tool ${name} is set aside: ${obstacle}.`);

    const { timeout, ...policy } = policyFor(name, listed.annotations ?? {}, this.#rules);
    const input_schema: JsonObject = JSON.parse(JSON.stringify(listed.inputSchema));
    tools.push({ name, description: listed.description ?? "", input_schema, ...policy });
    this.#routes.set(name, { server, listed, timeout });
    const stray = policy.identity.find((argument) => !(argument in (listed.inputSchema.properties ?? {})));
    if (stray && policy.effect === "write")
      problems.push(`The identity of ${name} names ${stray}, which is not one of its arguments.`);
    const tested = typeof policy.approval === "string" ? [] : Object.keys(policy.approval);
    const absent = tested.find(
      (argument) => !((pathTo(argument)[0] ?? "") in (listed.inputSchema.properties ?? {})),
    );
    if (absent)
      problems.push(
        `The approval of ${name} tests ${absent}, which is not one of its arguments, so every call asks.`,
      );
  }

  /** One tool that the model's API refuses would fail every request. */
  #obstacleTo(name: string, { inputSchema }: ListedTool): string | undefined {
    if (name.length > MAX_NAME_LENGTH) return `its name is longer than ${MAX_NAME_LENGTH} characters`;
    if (this.#routes.has(name)) return "another tool has that name";
    const oddKey = Object.keys(inputSchema.properties ?? {}).find((key) => !/^[\w.-]{1,64}$/.test(key));
    if (oddKey !== undefined) return `the model's API refuses the name of its argument "${oddKey}"`;
    const combinator = ["anyOf", "oneOf", "allOf"].find((keyword) => keyword in inputSchema);
    return combinator && `its schema has ${combinator} at the root`;
  }
}
