import { wholeNumberText } from "@tercet/base";
import { Name } from "@tercet/contracts";
import * as z from "zod";
import { HttpError } from "../../http-errors.ts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { ScopeFilter } from "../parameters.ts";
import { StatsReply } from "../schemas.ts";

const DateOrTime = z
  .union(
    [z.iso.date(), z.iso.datetime({ offset: true })],
    "must be a date or a time with its zone, such as 2030-01-31T17:00:00Z",
  )
  .transform((text) => new Date(text));

export const readStatsRoute = defineRoute(
  "read",
  {
    operationId: "readStats",
    method: "get",
    path: "/stats",
    summary: "Read the quality figures, by blueprint and period",
    request: {
      query: z.strictObject({
        blueprint: Name.optional(),
        scope: ScopeFilter,
        since: DateOrTime.optional(),
        until: DateOrTime.optional(),
        by: z.enum(["day", "week", "month"]).optional(),
        limit: wholeNumberText(1, 5_000).prefault("500").describe("How many of the latest runs are counted."),
      }),
    },
    responses: { 200: jsonResponse("The figures, up to 15 seconds old.", StatsReply) },
  },
  async (context) => {
    const { limit, ...query } = context.req.valid("query");
    if (query.since && query.until && query.since >= query.until)
      throw new HttpError(400, "The query is not valid.", ["since must be before until"]);
    const stats = await context.var.deps
      .requireCache()
      .readStats({ ...query, caller: context.var.caller }, limit);
    const countedRuns = stats.reduce((sum, { runs }) => sum + runs, 0);
    return context.json({ stats, reached_limit: countedRuns >= limit }, 200);
  },
);
