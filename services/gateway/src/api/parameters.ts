import { check, quote, wholeNumberText } from "@tercet/base";
import { Name, Scope } from "@tercet/contracts";
import type { HonoRequest } from "hono";
import * as z from "zod";
import { HttpError, orBadRequest } from "../http-errors.ts";

export const RunPath = z.object({ run_id: Name });

export const Cursor = wholeNumberText(0, Number.MAX_SAFE_INTEGER);

/** The list of runs has negative cursors too, for its pages of queued goals. */
export const RunsCursor = z
  .string()
  .regex(/^-?\d{1,15}$/, "must be a whole number")
  .transform(Number)
  .optional()
  .describe("The next_cursor of the page before.");

export function pagingParameters({ defaultLimit, maxLimit }: { defaultLimit: number; maxLimit: number }) {
  return {
    limit: wholeNumberText(1, maxLimit).prefault(String(defaultLimit)).describe(`At most ${maxLimit}.`),
    cursor: Cursor.optional().describe("The next_cursor of the page before."),
  };
}

/**
 * Throws a 400 that names each wrong parameter and its fix. The library reports a failure in zod's own words, so a
 * request that it refuses is checked again here, with the wording that the rest of Tercet uses.
 */
export function requireValidParameters(
  request: HonoRequest,
  { params, query }: { params?: z.ZodType; query: z.ZodType },
): void {
  if (params) orBadRequest(check(params, request.param()), "The address");
  const [repeatedName] = Object.entries(request.queries()).find(([, values]) => values.length > 1) ?? [];
  if (repeatedName)
    throw new HttpError(400, "The query is not valid.", [`${quote(repeatedName)} stands twice; keep one`]);
  orBadRequest(check(query, request.query()), "The query");
}

export const ScopeFilter = Scope.optional().describe("Only the runs of this scope, and of those below it.");
