import { AccessRule, Name, ScopePattern } from "@tercet/contracts";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";

export const ScopeLimits = z
  .strictObject({
    max_running: z.int().min(1).optional(),
    max_cost_usd_per_day: z.number().positive().optional(),
  })
  .refine((limits) => Object.keys(limits).length > 0, "needs max_running or max_cost_usd_per_day");

/** The limits hold for all the scopes that the pattern matches, together. */
export type ScopeLimit = z.infer<typeof ScopeLimits> & { pattern: string };

export function loadScopeLimits(config: Config): ScopeLimit[] {
  const limits = parseConfigSection(
    config,
    ["scopes"],
    z.record(ScopePattern, ScopeLimits),
    config.sections.scopes,
  );
  return Object.entries(limits).map(([pattern, limit]) => ({ pattern, ...limit }));
}

/** By the name of a key or a token. */
export function loadAccessRules(config: Config): Map<string, AccessRule> {
  return new Map(
    Object.entries(
      parseConfigSection(config, ["access"], z.record(Name, AccessRule), config.sections.access),
    ),
  );
}
