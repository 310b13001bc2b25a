import * as z from "zod";
import { Scope } from "../goals/goal.ts";
import { Name } from "../values/names.ts";

// A pattern that looked like a richer glob would match nothing, and a limit written with it would hold nobody.
export const ScopePattern = Scope.refine(
  (pattern) => !/[?{}[\]]|^!/.test(pattern),
  "may use only * as a wildcard, as in acme/*",
);

/** What one key or token is bound to. A list that is left out restricts nothing. */
export const AccessRule = z
  .strictObject({
    blueprints: z.array(Name, "must be a list, such as [acme]").min(1).optional(),
    scopes: z.array(ScopePattern, 'must be a list, such as ["acme/*"]').min(1).optional(),
  })
  .refine((rule) => Object.keys(rule).length > 0, "needs blueprints or scopes");
export type AccessRule = z.infer<typeof AccessRule>;
