import { requireRunExists } from "@tercet/client/internal";
import { Name, RunStatus } from "@tercet/contracts";
import { runViewOf } from "@tercet/run";
import { traceUrl } from "@tercet/runtime";
import * as z from "zod";
import { listRuns } from "../../run-list/list-runs.ts";
import { defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters, RunPath } from "../parameters.ts";
import { QueuedRun, RunDetails, RunList } from "../schemas.ts";
import { readQueuedRun, readStalls } from "../stalls.ts";

export const listRunsRoute = defineRoute(
  "read",
  {
    operationId: "listRuns",
    method: "get",
    path: "/runs",
    summary: "List runs, with those that started or ended last first",
    request: {
      query: z.strictObject({
        status: RunStatus.optional(),
        blueprint: Name.optional(),
        ...pagingParameters({ defaultLimit: 50, maxLimit: 200 }),
      }),
    },
    responses: { 200: jsonResponse("A page of runs.", RunList) },
  },
  async (context) => {
    const { bus, loadRun } = context.var.deps.requireCache();
    return context.json(await listRuns(bus, context.req.valid("query"), loadRun), 200);
  },
);

export const readRunRoute = defineRoute(
  "read",
  {
    operationId: "readRun",
    method: "get",
    path: "/runs/{run_id}",
    summary: "Read a run",
    request: { params: RunPath },
    responses: {
      200: jsonResponse("The run as it is now.", RunDetails),
      202: jsonResponse("The goal is stored, and no orchestrator has taken it yet.", QueuedRun),
    },
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const { bus, loadRun } = context.var.deps.requireCache();
    const run = await loadRun(run_id);
    if (!run) {
      await requireRunExists(bus, run_id);
      return context.json(await readQueuedRun(bus, run_id), 202);
    }
    const view = runViewOf(run);
    const trace_url = (run.trace.sampled && traceUrl(view.trace_id, context.var.deps.env)) || null;
    return context.json({ ...view, stalls: await readStalls(bus, view), trace_url }, 200);
  },
);
