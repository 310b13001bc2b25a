import { subjects } from "@tercet/bus";
import { type CallersSelection, isSelected, NotFoundError, readInbox } from "@tercet/client/internal";
import { Name } from "@tercet/contracts";
import { ownershipOf, type Run, requestViewOf } from "@tercet/run";
import * as z from "zod";
import type { BusCache } from "../../bus-cache.ts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters, RunPath, ScopeFilter } from "../parameters.ts";
import { RequestPage, RequestState } from "../schemas.ts";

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

export const readRequestRoute = defineRoute(
  "read",
  {
    operationId: "readRequest",
    method: "get",
    path: "/runs/{run_id}/requests/{request_id}",
    summary: "Read a request, or how it was closed",
    request: { params: RunPath.extend({ request_id: Name }) },
    responses: { 200: jsonResponse("The request as it is now.", RequestState) },
  },
  async (context) => {
    const { run_id, request_id } = context.req.valid("param");
    const run = await context.var.deps.requireCache().loadRun(run_id);
    const state = run && stateOfRequest(run, request_id);
    if (!state) throw new NotFoundError(`Run ${run_id} has no request ${request_id}.`);
    return context.json(state, 200);
  },
);

function stateOfRequest(run: Run, requestId: string): RequestState | undefined {
  const open = run.requests.find(({ id }) => id === requestId);
  if (open) return { state: "open", request: requestViewOf(run, open) };
  const answer = run.answers.find(({ request_id }) => request_id === requestId);
  if (answer)
    return answer.choice === "expired" ? { state: "expired", at: answer.at } : { state: "answered", answer };
  const withdrawal = run.withdrawals.find(({ request_id }) => request_id === requestId);
  return withdrawal && { state: "withdrawn", reason: withdrawal.reason, at: withdrawal.at };
}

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
