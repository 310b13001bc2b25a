import { LRUCache } from "lru-cache";
import picomatch from "picomatch";
import * as z from "zod";
import { compileGlob, MAX_GLOB_LENGTH } from "./globs.ts";
import type { CompiledPattern } from "./patterns.ts";
import type { Tool } from "./tools.ts";
import { WorkBudget } from "./work-budget.ts";
import { type Access, isOffered } from "./workspace.ts";

/** Names or globs. One that starts with `!` leaves tools out. */
export const ToolPatterns = z.array(z.string().regex(/^!?[^!\s]\S*$/, "must be a tool's name or a glob"));

/** What a blueprint makes of the executors' tools. It can narrow and gate them, and never do the opposite. */
export const ToolTerms = z.object({
  /** A tool must be in each of these lists. */
  allowed: z.array(ToolPatterns),
  gated: ToolPatterns,
});
export type ToolTerms = z.infer<typeof ToolTerms>;

/** Names are too short for a glob to use up a budget, so keeping these changes no verdict. */
const compiledGlobs = new LRUCache<string, CompiledPattern>({
  max: 200,
  memoMethod: (glob) => compileGlob(glob),
});

export function matchesTool(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  // Stars are what backtracks. An operator's glob with other syntax may use negation, which RE2 lacks.
  const isPlain = /^[\w*?-]+$/.test(pattern) && pattern.length <= MAX_GLOB_LENGTH;
  return isPlain
    ? compiledGlobs.memo(pattern).test(name, new WorkBudget(Infinity))
    : picomatch.isMatch(name, pattern);
}

/** A list that only leaves tools out starts from all of them. */
export function isListed(name: string, patterns: string[]): boolean {
  const excluded = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  const included = patterns.filter((pattern) => !pattern.startsWith("!"));
  const matches = (pattern: string) => matchesTool(pattern, name);
  return (included.length > 0 ? included.some(matches) : excluded.length > 0) && !excluded.some(matches);
}

export function isAllowed(name: string, { allowed }: ToolTerms): boolean {
  return allowed.every((patterns) => isListed(name, patterns));
}

export interface Offer {
  terms: ToolTerms;
  access: Access | undefined;
}

export function isOnOffer(name: string, { terms, access }: Offer): boolean {
  return isOffered(name, access) && isAllowed(name, terms);
}

/** The tools as one executor of one run has them. */
export function toolsOnOffer(tools: Tool[], offer: Offer): Tool[] {
  return tools
    .filter(({ name }) => isOnOffer(name, offer))
    .map((tool) => (isListed(tool.name, offer.terms.gated) ? { ...tool, approval: "always" } : tool));
}
