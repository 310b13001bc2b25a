import type { Client } from "@modelcontextprotocol/client";
import { Json, JsonObject, quote } from "@tercet/contracts";
import type { Redactor } from "@tercet/runtime";
import * as z from "zod";
import { exactField } from "./exact-results.ts";

const MAX_PAGES = 1_000;

const hint = z.boolean().optional().catch(undefined);

const Listed = z.object({
  name: z.string().min(1),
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

/** The client's own `listTools` gives up on the whole list when one tool in it is odd. */
export async function listTools(
  client: Client,
  { redactor, signal }: { redactor: Redactor; signal: AbortSignal },
): Promise<Listing> {
  const listing: Listing = { tools: [], unreadable: [] };
  if (!client.getServerCapabilities()?.tools) return listing;
  const cursors = new Set<string | undefined>([undefined]);
  for (const cursor of cursors) {
    const page = await client.request({ method: "tools/list", params: { cursor } }, Page, { signal });
    for (const entry of Page.shape.tools.parse(exactField(page, "tools"))) {
      const shown = redactor.json(entry);
      const [tool, calledAs] = [Listed.safeParse(shown).data, Listed.safeParse(entry).data?.name];
      if (!tool || !calledAs) listing.unreadable.push(quote(shown));
      else if (!listing.tools.some(({ name }) => name === tool.name))
        listing.tools.push({ ...tool, calledAs });
    }
    if (page.nextCursor && cursors.size < MAX_PAGES) cursors.add(page.nextCursor);
  }
  return listing;
}
