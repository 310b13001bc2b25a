import {
  type Catalogue,
  excerpt,
  isJsonObject,
  isWorkspaceTool,
  matchesTool,
  messageOf,
  pathTo,
  pointersIn,
  type Tool,
  tokensOf,
} from "@tercet/contracts";
import type { ToolConfig } from "@tercet/runtime";
import type { BuiltIn } from "../workspace/definitions.ts";
import type { Listed } from "./listing.ts";
import { namer, ownName } from "./naming.ts";
import { policyFor, ruleFor } from "./policy.ts";
import { adapt } from "./schemas.ts";
import type { McpServer } from "./server.ts";

/** One tool that is this large would crowd the step out of every request. */
const MAX_SCHEMA_BYTES = 100_000;
const HEAVY_CATALOGUE_BYTES = 200_000;
const MAX_DESCRIPTION = 8_000;

export type Routes = Map<string, { server: McpServer; listed: Listed; timeout: number }>;

/** In the config's order, so that every executor sends the same list and shares the prompt cache. */
export function catalogueOf(
  servers: McpServer[],
  rules: ToolConfig["rules"],
  builtIn: BuiltIn,
): { catalogue: Catalogue; routes: Routes } {
  const starting = servers.some(({ wasTried }) => !wasTried);
  const down = servers.flatMap(({ problem }) => problem ?? []);
  const warnings = servers.flatMap(({ name, listing }) =>
    listing.unreadable.map((entry) => `A tool of ${name} is set aside, because it cannot be read: ${entry}`),
  );
  const catalogue: Catalogue = { tools: [], problems: [...down], warnings, starting };
  const routes: Routes = new Map();

  const found = servers.flatMap((server) =>
    server.listing.tools.map((listed) => ({
      server,
      listed,
      origin: { server: server.name, tool: listed.name },
    })),
  );
  const nameOf = namer(found.map(({ origin }) => origin));
  for (const { server, listed, origin } of found) {
    const name = nameOf(origin);
    try {
      const { timeout, ...policy } = policyFor([name, ownName(origin)], listed.annotations, rules);
      const tool = { name, ...definitionOf(listed), ...policy };
      catalogue.tools.push(tool);
      catalogue.problems.push(...findRuleProblems(tool));
      routes.set(name, { server, listed, timeout });
    } catch (error) {
      warnings.push(`The tool ${name} is set aside: ${messageOf(error)}.`);
    }
  }

  warnings.push(...builtIn.warnings);
  for (const tool of builtIn.tools) {
    // A glob such as * is meant for the servers' tools, so a rule counts only if it names the workspace.
    const own = Object.fromEntries(Object.entries(rules).filter(([pattern]) => isWorkspaceTool(pattern)));
    const { approval = tool.approval, polling, on_error, repeatable } = ruleFor([tool.name], own);
    catalogue.tools.push({ ...tool, approval, polling, on_error, repeatable });
  }
  if (!starting && down.length === 0) catalogue.problems.push(...findConfirmProblems(catalogue.tools));

  const bytes = JSON.stringify(catalogue.tools).length;
  if (bytes > HEAVY_CATALOGUE_BYTES) {
    const size = `${Math.round(bytes / 1000)} kB`;
    warnings.push(
      `The tools take ${size} of every request, which leaves less for the step. Use fewer servers.`,
    );
  }

  const names = [...builtIn.names, ...found.flatMap(({ origin }) => [nameOf(origin), ownName(origin)])];
  const unused =
    starting || down.length > 0
      ? []
      : Object.keys(rules).filter((pattern) => !names.some((name) => matchesTool(pattern, name)));
  catalogue.problems.push(
    ...unused.map((pattern) => `The rule tools.${pattern} matches no tool; names are <server>__<tool>.`),
  );
  return { catalogue, routes };
}

function definitionOf({ description, inputSchema }: Listed) {
  const text = JSON.stringify(inputSchema);
  if (text.length > MAX_SCHEMA_BYTES)
    throw new Error(`its schema is over the limit of ${MAX_SCHEMA_BYTES / 1000} kB`);
  if (/(?<!\\)(\\\\)*\\ud[89a-f]/i.test(text)) throw new Error("its schema holds half a surrogate pair");
  const schemas = { input_schema: inputSchema, adapted: adapt(inputSchema) };
  return { description: excerpt(description, MAX_DESCRIPTION), ...schemas };
}

function findConfirmProblems(tools: Tool[]): string[] {
  const reads = new Set(tools.flatMap(({ name, effect }) => (effect === "read" ? [name] : [])));
  return tools.flatMap(({ name, effect, confirm }) =>
    effect === "write" && confirm && !reads.has(confirm.call.tool)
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
  const stray = effect === "write" ? identity.filter((argument) => isMissing(pathTo(argument)[0])) : [];
  const pointers = effect === "write" ? pointersIn(confirm?.call.arguments ?? null) : [];
  const unreachable = pointers.filter(
    (pointer) => tokensOf(pointer).length > 1 && isMissing(tokensOf(pointer)[1]),
  );
  const isUnused = effect === "idempotent" && (identity.length > 0 || confirm);
  const absent =
    typeof approval === "string"
      ? []
      : Object.keys(approval).filter((argument) => isMissing(pathTo(argument)[0]));
  return [
    ...stray.map(
      (argument) =>
        `The identity of ${name} names ${argument}, which is not one of its arguments, so every call asks.`,
    ),
    ...unreachable.map(
      (pointer) => `The confirm of ${name} points to ${pointer}, which is not one of its arguments.`,
    ),
    ...(isUnused
      ? [`The identity and confirm of ${name} do nothing, because its effect is set to idempotent.`]
      : []),
    ...absent.map(
      (argument) =>
        `The approval of ${name} tests ${argument}, which is not one of its arguments, so every call asks.`,
    ),
  ];
}
