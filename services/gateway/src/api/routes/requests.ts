import { subjects } from "@tercet/bus";
import { type CallersSelection, isSelected, readInbox } from "@tercet/client/internal";
import { ownershipOf } from "@tercet/run";
import * as z from "zod";
import type { BusCache } from "../../bus-cache.ts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters, ScopeFilter } from "../parameters.ts";
import { RequestPage } from "../schemas.ts";

export const listRequestsRoute = defineRoute(
  "read",
  {
    operationId: "listRequests",
    method: "get",
    path: "/requests",
    summary: "List the open requests of every run, the oldest first",
    request: {
      query: z.strictObject({
        scope: ScopeFilter,
        ...pagingParameters({ defaultLimit: 100, maxLimit: 500 }),
      }),
    },
    responses: { 200: jsonResponse("A page of requests.", RequestPage) },
  },
  async (context) => {
    const cache = context.var.deps.requireCache();
    const { scope, ...paging } = context.req.valid("query");
    const selection = { scope, caller: context.var.caller };
    const { runIds, total } = await countSelectedRequests(cache, selection);
    const page = await readInbox(cache.bus, { ...paging, runIds }, async (runId) => {
      const run = await cache.loadRun(runId);
      return run && isSelected(ownershipOf(run), selection) ? run : undefined;
    });
    return context.json({ ...page, total }, 200);
  },
);

async function countSelectedRequests(
  cache: BusCache,
  selection: CallersSelection,
): Promise<{ runIds?: Set<string>; total: number }> {
  const everyRequest = subjects.request("*", "*");
  if (selection.scope === undefined && !selection.caller?.rules.length)
    return { total: (await cache.bus.readStreamState(everyRequest)).messages };

  const runIds = new Set<string>();
  let total = 0;
  for (const subject of (await cache.bus.countBySubject(everyRequest)).keys()) {
    const [, runId = ""] = subject.split(".");
    const ownership = await cache.readOwnership(runId);
    if (!ownership || !isSelected(ownership, selection)) continue;
    runIds.add(runId);
    total++;
  }
  return { runIds, total };
}
