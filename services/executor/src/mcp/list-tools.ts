import type { Client } from "@modelcontextprotocol/client";
import { excerpt, isNestedBeyond, Json, JsonObject, quote, valueAt } from "@tercet/base";
import type { Redactor } from "@tercet/config";
import { DECLARED_RULES_KEY } from "@tercet/contracts";
import { MAX_SCHEMA_DEPTH } from "@tercet/matching";
import * as z from "zod";
import { exactField } from "./exact-numbers.ts";

const MAX_PAGES = 1_000;
/**
 * This is twice the length that MCP allows. There must be a limit, because the operator's globs are run on
 * these names.
 */
const MAX_NAME_LENGTH = 256;
const MAX_INSTRUCTIONS_LENGTH = 8_000;

const optionalHint = z.boolean().optional().catch(undefined);

const ListedTool = z.object({
  name: z.string().min(1).max(MAX_NAME_LENGTH),
  description: z.string().catch(""),
  inputSchema: JsonObject.nullish().transform((schema) => schema ?? {}),
  annotations: z
    .object({ readOnlyHint: optionalHint, destructiveHint: optionalHint, idempotentHint: optionalHint })
    .catch({}),
  execution: z.object({ taskSupport: z.string() }).optional().catch(undefined),
  _meta: z
    .object({
      ui: z
        .object({ visibility: z.array(z.string()) })
        .optional()
        .catch(undefined),
      [DECLARED_RULES_KEY]: Json.optional(),
    })
    .optional()
    .catch(undefined),
});
/** `calledAs` is the name exactly as the server gave it. In `name`, any secret is redacted. */
export type ListedTool = z.infer<typeof ListedTool> & { calledAs: string };

const ToolsPage = z.looseObject({ tools: z.array(Json), nextCursor: z.string().nullish() });

export interface ToolListing {
  tools: ListedTool[];
  /** A description of each entry that could not be read as a tool. */
  unreadable: string[];
  /** What the server says about how to use its tools. */
  instructions?: string;
}

/** The limit is one more than for a schema, because an entry holds its schemas one level down. */
const isTooDeep = (entry: Json) => isNestedBeyond(entry, MAX_SCHEMA_DEPTH + 1);

const withNameAlone = (entry: Json) => ({
  name: z
    .string()
    .catch("")
    .parse(valueAt(entry, ["name"])),
});

/**
 * Lists a server's tools. The client's own `listTools` is not used, because it rejects the whole list when
 * one tool is malformed.
 */
export async function listTools(
  client: Client,
  { redactor, signal }: { redactor: Redactor; signal: AbortSignal },
): Promise<ToolListing> {
  const instructions = excerpt(
    redactor.text(client.getInstructions()?.trim() ?? ""),
    MAX_INSTRUCTIONS_LENGTH,
  );
  const listing: ToolListing = { tools: [], unreadable: [], instructions: instructions || undefined };
  if (!client.getServerCapabilities()?.tools) return listing;
  const cursors = new Set<string | undefined>([undefined]);
  const names = new Set<string>();
  for (const cursor of cursors) {
    const page = await client.request({ method: "tools/list", params: { cursor } }, ToolsPage, { signal });
    // The code that reads an entry is recursive, and a stack overflow in one entry would lose the whole list.
    const tools = page.tools.map((entry) => (isTooDeep(entry) ? withNameAlone(entry) : entry));
    for (const [index, entry] of ToolsPage.shape.tools
      .parse(exactField({ ...page, tools }, "tools"))
      .entries()) {
      if (tools[index] !== page.tools[index]) {
        const name = quote(redactor.json(tools[index] ?? null));
        listing.unreadable.push(`${name} is nested beyond the limit of ${MAX_SCHEMA_DEPTH}`);
        continue;
      }
      const redactedEntry = redactor.json(entry);
      const [tool, calledAs] = [
        ListedTool.safeParse(redactedEntry).data,
        ListedTool.safeParse(entry).data?.name,
      ];
      if (!tool || !calledAs) listing.unreadable.push(quote(redactedEntry));
      else if (!names.has(tool.name)) {
        names.add(tool.name);
        listing.tools.push({ ...tool, calledAs });
      }
    }
    if (page.nextCursor && cursors.size < MAX_PAGES) cursors.add(page.nextCursor);
  }
  return listing;
}
