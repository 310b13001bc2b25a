import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import { type Catalogue, type JsonObject, messageOf, type Tool } from "@tercet/contracts";
import type { Logger, ToolConfig } from "@tercet/runtime";
import { matches, policyFor } from "./policy.ts";
import { McpServer } from "./server.ts";
import type { Toolbox, ToolReply } from "./toolbox.ts";

const MAX_NAME_LENGTH = 64;

/** The tools of every configured server, under the names `<server>__<tool>`. */
export class McpToolbox implements Toolbox {
  readonly catalogue: Catalogue = { tools: [], problems: [] };
  readonly #servers: McpServer[];
  readonly #rules: ToolConfig["rules"];
  readonly #routes = new Map<string, (args: JsonObject) => Promise<ToolReply>>();

  private constructor({ servers, rules }: ToolConfig, log: Logger) {
    this.#servers = Object.entries(servers).map(([name, config]) => new McpServer(name, config, log));
    this.#rules = rules;
  }

  /** A server that does not start is named in the catalogue, and the others still work. */
  static async open(config: ToolConfig, log: Logger): Promise<McpToolbox> {
    const toolbox = new McpToolbox(config, log);
    await toolbox.#list();
    for (const problem of toolbox.catalogue.problems) log.warn(problem);
    return toolbox;
  }

  async call(tool: Tool, args: JsonObject): Promise<ToolReply> {
    return (
      (await this.#routes.get(tool.name)?.(args)) ?? { ok: false, text: `There is no tool ${tool.name}.` }
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  async #list(): Promise<void> {
    const { tools, problems } = this.catalogue;
    const start = async (server: McpServer) => {
      const listed = await server.start().catch((error: unknown) => void problems.push(messageOf(error)));
      return { server, listed: listed ?? [] };
    };
    // In the config's order, so that every executor sends the same list and shares the prompt cache.
    for (const { server, listed } of await Promise.all(this.#servers.map(start))) {
      for (const tool of listed) this.#add(server, tool);
    }
    if (problems.length > 0) return;
    const unused = Object.keys(this.#rules).filter(
      (pattern) => !tools.some(({ name }) => matches(pattern, name)),
    );
    problems.push(
      ...unused.map((pattern) => `The rule tools.${pattern} matches no tool; names are <server>__<tool>.`),
    );
  }

  #add(server: McpServer, listed: ListedTool): void {
    const name = `${server.name}__${listed.name.replace(/[^\w-]/g, "_")}`;
    const obstacle = this.#obstacleTo(name, listed);
    if (obstacle) {
      this.catalogue.problems.push(`The tool ${name} is set aside: ${obstacle}.`);
      return;
    }
    const { timeout, ...policy } = policyFor(name, listed.annotations ?? {}, this.#rules);
    const input_schema: JsonObject = JSON.parse(JSON.stringify(listed.inputSchema));
    this.catalogue.tools.push({ name, description: listed.description ?? "", input_schema, ...policy });
    this.#routes.set(name, (args) => server.call(listed, args, timeout));
  }

  /** One tool that the model's API refuses would fail every request. */
  #obstacleTo(name: string, { inputSchema }: ListedTool): string | undefined {
    if (name.length > MAX_NAME_LENGTH) return `its name is longer than ${MAX_NAME_LENGTH} characters`;
    if (this.#routes.has(name)) return "another tool has that name";
    const combinator = ["anyOf", "oneOf", "allOf"].find((keyword) => keyword in inputSchema);
    return combinator && `its schema has ${combinator} at the root`;
  }
}
