import { check } from "@tercet/base";
import {
  CALL_FOUND_TOOL,
  type Catalogue,
  FIND_TOOLS_TOOL,
  type Prompt,
  type Tool,
  type ToolDefinition,
  type ToolUse,
} from "@tercet/contracts";
import { answerSchema } from "@tercet/model";
import { serverInstructionsOf } from "@tercet/run";
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import * as z from "zod";
import type { Reply } from "../calls/replies.ts";

const MOST_DEFINITIONS = 5;
const MOST_OTHER_NAMES = 30;
const MOST_QUERY_WORDS = 50;
/** A word in a tool's name says more than one in its description. */
const NAME_WEIGHT = 3;

const Search = z.object({ query: z.string() });

export const FIND_TOOLS_DEFINITION: ToolDefinition = {
  name: FIND_TOOLS_TOOL,
  description: `Searches the names and descriptions of the other tools that this step may use, and gives the definitions of the best ${MOST_DEFINITIONS}. Weaker matches are only named: search for such a name before you call it. The query is a few words, such as "refund invoice", or a tool's exact name. With "" it lists every name. Call what you find with ${CALL_FOUND_TOOL}.`,
  input_schema: answerSchema(Search),
};

/** `catalogue` has only the tools that the step may call. */
export function replyToFindTools(
  use: ToolUse,
  { prompt, catalogue }: { prompt: Pick<Prompt, "tools">; catalogue: Catalogue },
): Reply {
  const search = check(Search, use.arguments);
  if (!search.ok) return { ok: false, text: search.problems.join("; "), answered_by: "service" };
  const query = search.value.query.trim();
  const offeredNames = new Set(prompt.tools.map(({ name }) => name));
  const offered = catalogue.tools.filter(({ name }) => offeredNames.has(name));
  const others = catalogue.tools.filter(({ name }) => !offeredNames.has(name));
  const reply = (found: object, note?: string): Reply => ({
    ok: true,
    text: JSON.stringify(found),
    note,
    answered_by: "service",
  });
  if (query === "") return reply({ names: others.map(({ name }) => name) });

  const named = catalogue.tools.filter(({ name }) => name === query);
  const matches = named.length > 0 ? named : rankByWords(others, query);
  if (matches.length === 0)
    return reply(
      { tools: [], problems: catalogue.problems },
      'No other tool that this step may use matches. Try other words, or "" for every name.',
    );
  const best = matches.slice(0, MOST_DEFINITIONS);
  const instructionsFor = (tools: Tool[]) => serverInstructionsOf([{ ...catalogue, tools }]);
  const knownServers = instructionsFor(offered).map(({ server }) => server);
  const newInstructions = instructionsFor(best).filter(({ server }) => !knownServers.includes(server));
  return reply({
    tools: best.map(({ name, effect, description, input_schema }) => ({
      name,
      effect,
      description,
      input_schema,
    })),
    weaker_matches: matches
      .slice(MOST_DEFINITIONS, MOST_DEFINITIONS + MOST_OTHER_NAMES)
      .map(({ name }) => name),
    server_instructions: newInstructions.length > 0 ? newInstructions : undefined,
  });
}

/** Splits `getOrders` and `get_order` alike. */
const wordsOf = (text: string) => text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/[\p{L}\p{N}]+/gu) ?? [];

/** The tools that have any of the query's words, best first. */
function rankByWords(tools: Tool[], query: string): Tool[] {
  const index = new MiniSearch<Tool>({
    idField: "name",
    fields: ["name", "description"],
    tokenize: wordsOf,
    processTerm: stemmer,
  });
  index.addAll(tools);
  return index
    .search(wordsOf(query).slice(0, MOST_QUERY_WORDS).join(" "), { boost: { name: NAME_WEIGHT } })
    .flatMap(({ id }) => tools.find(({ name }) => name === id) ?? []);
}
