import { OUTPUT_KEY } from "@tercet/base";
import { OutputReader, outlineOfGoal, searchQueuedGoals } from "@tercet/bus";
import {
  listRuns,
  NotFoundError,
  noSuchRunError,
  readStoredOutput,
  readWholeView,
  SearchQuery,
} from "@tercet/client/internal";
import { Name, RunStatus } from "@tercet/contracts";
import { describeTraceExportFailures, mayAccess, ownershipOf, type Run, storedOutputsIn } from "@tercet/run";
import { traceUrl } from "@tercet/runtime";
import * as z from "zod";
import { defineRoute } from "../define-route.ts";
import { downServersOf, readFleetReport } from "../fleet-report.ts";
import { jsonResponse } from "../named-schemas.ts";
import { pagingParameters, RunPath, RunsCursor, ScopeFilter } from "../parameters.ts";
import { OutputReply, QueuedRun, RunDetails, RunList } from "../schemas.ts";
import { describeQueuedRun, readStalls } from "../stalls.ts";

/** A view has references in the place of outputs that are past this. */
const VIEW_OUTPUT_BYTES = 16 * 2 ** 20;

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
        scope: ScopeFilter,
        q: SearchQuery.optional().describe("Words that must all be in the run's id, its goal or its input."),
        ...pagingParameters({ defaultLimit: 50, maxLimit: 200 }),
        cursor: RunsCursor,
      }),
    },
    responses: { 200: jsonResponse("A page of runs.", RunList) },
  },
  async (context) => {
    const cache = context.var.deps.requireCache();
    const { bus, loadRun } = cache;
    const loaded = new Map<string, Run | undefined>();
    const query = { ...context.req.valid("query"), caller: context.var.caller };
    const page = await listRuns(bus, query, async (runId) =>
      loaded.set(runId, await loadRun(runId)).get(runId),
    );
    const fleet = page.runs.some(({ ended_at }) => !ended_at) ? await readFleetReport(bus) : undefined;
    const runs = page.runs.map(async (summary) => ({
      ...summary,
      stalls: fleet && !summary.ended_at ? await readStalls(loaded.get(summary.run_id), fleet, cache) : [],
    }));
    return context.json({ ...page, runs: await Promise.all(runs) }, 200);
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
    const cache = context.var.deps.requireCache();
    const { bus, loadRun, readActivity } = cache;
    const started = await loadRun(run_id);
    const queued = started ? undefined : await searchQueuedGoals(bus, run_id);
    // The goal may have left the queue while we looked there, so the log is read on both sides.
    const run = started ?? (await loadRun(run_id));
    if (!run) {
      const outline = queued && outlineOfGoal(queued);
      if (!outline || !mayAccess(context.var.caller, ownershipOf(outline))) throw noSuchRunError(run_id);
      return context.json(await describeQueuedRun(bus, run_id, outline.goal), 202);
    }
    const view = await readWholeView(run, new OutputReader(bus.blobs, VIEW_OUTPUT_BYTES));
    const trace_url = (run.trace.sampled && traceUrl(view.trace_id, context.var.deps.env)) || null;
    const [fleet, activity] = await Promise.all([
      readFleetReport(bus),
      run.ending ? null : readActivity(run),
    ]);
    const problems = {
      stalls: await readStalls(run, fleet, cache),
      down_servers: downServersOf(run, fleet),
      trace_warnings: trace_url ? describeTraceExportFailures(fleet.workers) : [],
    };
    return context.json({ ...view, ...problems, activity, trace_url }, 200);
  },
);

export const readOutputRoute = defineRoute(
  "read",
  {
    operationId: "readOutput",
    method: "get",
    path: "/runs/{run_id}/outputs/{hash}",
    summary:
      "Read an output that a run has only a reference to. The reference's $tercet_output is {run_id}/{hash}",
    request: {
      params: RunPath.extend({ hash: z.string().regex(/^[0-9a-f]{64}$/, "must be a SHA-256 in hex") }),
    },
    responses: { 200: jsonResponse("The output.", OutputReply) },
  },
  async (context) => {
    const { run_id, hash } = context.req.valid("param");
    const { bus, loadRun } = context.var.deps.requireCache();
    const run = await loadRun(run_id);
    // A run's other blobs, such as its files, are not for every token that may read the run.
    const reference = storedOutputsIn([run?.steps, run?.replaced_steps]).find(
      (one) => one[OUTPUT_KEY] === `${run_id}/${hash}`,
    );
    if (!reference) throw new NotFoundError(`Run ${run_id} has no output ${hash}.`);
    return context.json({ output: await readStoredOutput(bus, reference) }, 200);
  },
);
