import { excerpt, isJsonObject, messageOf, pathOfArgument, pointersIn, pointerTokensOf } from "@tercet/base";
import type { ToolConfig } from "@tercet/config";
import { type Catalogue, SHELL_TOOL, START_TOOL, type Tool, UNPIN_TOOL } from "@tercet/contracts";
import { isWorkspaceTool, matchesTool } from "@tercet/run";
import type { ListedTool } from "../mcp/list-tools.ts";
import type { McpServer } from "../mcp/server.ts";
import type { BuiltInTools } from "../workspace/tool-definitions.ts";
import { adaptSchemaForModel } from "./adapt-schema.ts";
import { declaredRulesOf, type SiblingFinder } from "./declared-rules.ts";
import { createToolNamer, originalNameOf, type ToolOrigin } from "./naming.ts";
import { policyFor, ruleFor } from "./policy.ts";

/** A tool with a larger schema would leave too little space for the step in every request. */
const MAX_SCHEMA_BYTES = 100_000;
const MAX_DESCRIPTION_LENGTH = 8_000;

export type ToolRoutes = Map<string, { server: McpServer; listedTool: ListedTool; timeout: number }>;

/**
 * Builds the catalogue, and the route from each tool's name to its server. Tools are in the config's order,
 * so that every executor sends the same list and all of them share the prompt cache.
 */
export function catalogueOf(
  servers: McpServer[],
  rules: ToolConfig["rules"],
  builtInTools: BuiltInTools,
): { catalogue: Catalogue; routes: ToolRoutes } {
  const starting = servers.some(({ wasTried }) => !wasTried);
  const down_servers = servers.flatMap(({ name, problem }) => (problem ? [{ server: name, problem }] : []));
  const serverProblems = down_servers.map(({ problem }) => problem);
  const warnings = servers.flatMap(({ name, listing }) =>
    listing.unreadable.map((entry) => `A tool of ${name} is set aside, because it cannot be read: ${entry}`),
  );
  const catalogue: Catalogue = { tools: [], problems: [...serverProblems], down_servers, warnings, starting };
  const routes: ToolRoutes = new Map();

  const serverTools = servers.flatMap((server) =>
    server.listing.tools.map((listedTool) => ({
      server,
      listedTool,
      origin: { server: server.name, tool: listedTool.name },
    })),
  );
  const nameOf = createToolNamer(serverTools.map(({ origin }) => origin));
  const namesOf = (origin: ToolOrigin) => [nameOf(origin), originalNameOf(origin)];
  const siblingFinderOf =
    (server: McpServer): SiblingFinder =>
    (tool) => {
      const sibling = server.listing.tools.find(({ name }) => name === tool);
      const origin = { server: server.name, tool };
      return sibling && { name: nameOf(origin), ...policyFor(namesOf(origin), sibling, rules) };
    };
  for (const { server, listedTool, origin } of serverTools) {
    const [name, names] = [nameOf(origin), namesOf(origin)];
    try {
      refuseIfUnsupported(listedTool);
      const { rules: declared, warning } = declaredRulesOf(
        listedTool,
        ruleFor(names, rules),
        siblingFinderOf(server),
      );
      if (warning) warnings.push(`The confirm that ${name} declares ${warning}.`);
      const { timeout, ...policy } = policyFor(
        names,
        { annotations: listedTool.annotations, declared },
        rules,
      );
      const tool = { name, ...definitionOf(listedTool), ...policy };
      catalogue.tools.push(tool);
      catalogue.problems.push(...findRuleProblems(tool));
      routes.set(name, { server, listedTool, timeout });
    } catch (error) {
      warnings.push(`The tool ${name} is set aside: ${messageOf(error)}.`);
    }
  }

  catalogue.server_instructions = servers.flatMap((server) => {
    const tools = [...routes].flatMap(([name, route]) => (route.server === server ? [name] : []));
    const text = server.listing.instructions;
    return text && tools.length > 0 ? [{ server: server.name, tools, text }] : [];
  });

  warnings.push(...builtInTools.warnings);
  catalogue.browser_problem = builtInTools.browserProblem;
  for (const tool of builtInTools.tools) {
    // A glob such as * is meant for the servers' tools, so a rule counts only if it names the workspace.
    const workspaceRules = Object.fromEntries(
      Object.entries(rules).filter(([pattern]) => isWorkspaceTool(pattern)),
    );
    const { polling = tool.polling, on_error, repeatable } = ruleFor([tool.name], workspaceRules);
    const approval = approvalRuleFor(tool.name, workspaceRules) ?? tool.approval;
    // Asking a person is all that the unpin tool does, so no rule can turn that off.
    catalogue.tools.push(
      tool.name === UNPIN_TOOL ? tool : { ...tool, approval, polling, on_error, repeatable },
    );
  }
  if (!starting && serverProblems.length === 0)
    catalogue.problems.push(...findConfirmProblems(catalogue.tools));

  const names = [...builtInTools.names, ...serverTools.flatMap(({ origin }) => namesOf(origin))];
  const unusedRules =
    starting || serverProblems.length > 0
      ? []
      : Object.keys(rules).filter((pattern) => !names.some((name) => matchesTool(pattern, name)));
  catalogue.problems.push(
    ...unusedRules.map((pattern) => `The rule tools.${pattern} matches no tool; names are <server>__<tool>.`),
  );
  return { catalogue, routes };
}

/** A command must not escape the shell's approval by being started in the background, unless a rule says so by name. */
function approvalRuleFor(name: string, rules: ToolConfig["rules"]): Tool["approval"] | undefined {
  const own = ruleFor([name], rules).approval;
  if (name !== START_TOOL || rules[name]?.approval) return own;
  const shell = ruleFor([SHELL_TOOL], rules).approval;
  return shell === "never" ? (own ?? shell) : (shell ?? own);
}

function refuseIfUnsupported({ execution, _meta }: ListedTool): void {
  if (execution?.taskSupport === "required")
    throw new Error("it can only be run as an MCP task, and Tercet does not support tasks");
  if (_meta?.ui?.visibility.includes("model") === false)
    throw new Error("it is only for its server's own user interface, and Tercet does not show MCP apps");
}

function definitionOf({ description, inputSchema }: ListedTool) {
  const text = JSON.stringify(inputSchema);
  if (text.length > MAX_SCHEMA_BYTES)
    throw new Error(`its schema is over the limit of ${MAX_SCHEMA_BYTES / 1000} kB`);
  if (/(?<!\\)(\\\\)*\\ud[89a-f]/i.test(text)) throw new Error("its schema holds half a surrogate pair");
  const schemas = { input_schema: inputSchema, adapted: adaptSchemaForModel(inputSchema) };
  return { description: excerpt(description, MAX_DESCRIPTION_LENGTH), ...schemas };
}

function findConfirmProblems(tools: Tool[]): string[] {
  const readToolNames = new Set(tools.flatMap(({ name, effect }) => (effect === "read" ? [name] : [])));
  return tools.flatMap(({ name, effect, confirm }) =>
    effect === "write" && confirm && !readToolNames.has(confirm.call.tool)
      ? [`The confirm of ${name} calls ${confirm.call.tool}, which is no tool with the effect read.`]
      : [],
  );
}

function findRuleProblems({
  name,
  effect,
  identity,
  confirm,
  approval,
  input_schema,
  adapted,
}: Tool): string[] {
  const { properties } = adapted && !adapted.wrapped ? adapted.input_schema : input_schema;
  const isMissing = (argument = "") => !isJsonObject(properties) || !Object.hasOwn(properties, argument);
  const unknownIdentityArguments =
    effect === "write" ? identity.filter((argument) => isMissing(pathOfArgument(argument)[0])) : [];
  const pointers = effect === "write" ? pointersIn(confirm?.call.arguments ?? null) : [];
  const unknownConfirmPointers = pointers.filter(
    (pointer) => pointerTokensOf(pointer).length > 1 && isMissing(pointerTokensOf(pointer)[1]),
  );
  const isUnused = effect === "idempotent" && (identity.length > 0 || confirm);
  const unknownApprovalArguments =
    typeof approval === "string"
      ? []
      : Object.keys(approval).filter((argument) => isMissing(pathOfArgument(argument)[0]));
  return [
    ...unknownIdentityArguments.map(
      (argument) =>
        `The identity of ${name} names ${argument}, which is not one of its arguments, so every call asks.`,
    ),
    ...unknownConfirmPointers.map(
      (pointer) => `The confirm of ${name} points to ${pointer}, which is not one of its arguments.`,
    ),
    ...(isUnused
      ? [`The identity and confirm of ${name} do nothing, because its effect is set to idempotent.`]
      : []),
    ...unknownApprovalArguments.map(
      (argument) =>
        `The approval of ${name} tests ${argument}, which is not one of its arguments, so every call asks.`,
    ),
  ];
}
