import type { Client } from "@modelcontextprotocol/client";
import { isNestedBeyond, Json, JsonObject, MAX_SCHEMA_DEPTH, quote, valueAt } from "@tercet/contracts";
import type { Redactor } from "@tercet/runtime";
import * as z from "zod";
import { exactField } from "./exact-results.ts";

const MAX_PAGES = 1_000;
/** Twice what MCP allows. The operator's globs are run on these names. */
const MAX_NAME_LENGTH = 256;

const hint = z.boolean().optional().catch(undefined);

const Listed = z.object({
  name: z.string().min(1).max(MAX_NAME_LENGTH),
  description: z.string().catch(""),
  inputSchema: JsonObject.nullish().transform((schema) => schema ?? {}),
  annotations: z.object({ readOnlyHint: hint, destructiveHint: hint, idempotentHint: hint }).catch({}),
});
/** `calledAs` is the name as the server gave it, with nothing hidden. */
export type Listed = z.infer<typeof Listed> & { calledAs: string };

const Page = z.looseObject({ tools: z.array(Json), nextCursor: z.string().nullish() });

export interface Listing {
  tools: Listed[];
  /** What else was in the list. */
  unreadable: string[];
}

/** Its schemas are one level down. */
const isTooDeep = (entry: Json) => isNestedBeyond(entry, MAX_SCHEMA_DEPTH + 1);

const withNameAlone = (entry: Json) => ({
  name: z
    .string()
    .catch("")
    .parse(valueAt(entry, ["name"])),
});

/** The client's own `listTools` gives up on the whole list when one tool in it is odd. */
export async function listTools(
  client: Client,
  { redactor, signal }: { redactor: Redactor; signal: AbortSignal },
): Promise<Listing> {
  const listing: Listing = { tools: [], unreadable: [] };
  if (!client.getServerCapabilities()?.tools) return listing;
  const cursors = new Set<string | undefined>([undefined]);
  const names = new Set<string>();
  for (const cursor of cursors) {
    const page = await client.request({ method: "tools/list", params: { cursor } }, Page, { signal });
    // Whatever else reads an entry recurses, and a stack overflow would lose the whole list.
    const tools = page.tools.map((entry) => (isTooDeep(entry) ? withNameAlone(entry) : entry));
    for (const [index, entry] of Page.shape.tools.parse(exactField({ ...page, tools }, "tools")).entries()) {
      if (tools[index] !== page.tools[index]) {
        const name = quote(redactor.json(tools[index] ?? null));
        listing.unreadable.push(`${name} is nested beyond the limit of ${MAX_SCHEMA_DEPTH}`);
        continue;
      }
      const shown = redactor.json(entry);
      const [tool, calledAs] = [Listed.safeParse(shown).data, Listed.safeParse(entry).data?.name];
      if (!tool || !calledAs) listing.unreadable.push(quote(shown));
      else if (!names.has(tool.name)) {
        names.add(tool.name);
        listing.tools.push({ ...tool, calledAs });
      }
    }
    if (page.nextCursor && cursors.size < MAX_PAGES) cursors.add(page.nextCursor);
  }
  return listing;
}
