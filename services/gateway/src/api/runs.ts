import {
  findQueuedGoal,
  followLog,
  listRuns,
  listWorkers,
  readCatalogue,
  runExists,
  type Transport,
} from "@tercet/bus";
import { conflictError, noSuchRun, submitGoal } from "@tercet/client/internal";
import {
  checkGoal,
  decodeGoal,
  Goal,
  hashOf,
  Name,
  type Run,
  RunStatus,
  RunSummary,
  RunView,
  shouldMove,
  stallsOf,
  summaryOf,
  viewOf,
} from "@tercet/contracts";
import { traceUrl } from "@tercet/runtime";
import * as z from "zod";
import { HttpError, orBadRequest } from "../failures.ts";
import type { Store } from "../store.ts";
import { AboutRun, nextPage, paging, route } from "./route.ts";

/** How long a submission waits to learn whether an orchestrator takes its goal. */
const INTAKE_WAIT_MS = 2_000;

const Stalls = z.array(z.string()).describe("Why the run is not moving, when it should be.");

export const QueuedRun = z.object({ run_id: Name, status: z.literal("queued"), stalls: Stalls });
export type QueuedRun = z.infer<typeof QueuedRun>;

export const ShownRun = RunView.extend({ stalls: Stalls, trace_url: z.string().nullable() });
export type ShownRun = z.infer<typeof ShownRun>;

export const RunList = z.object({ runs: z.array(RunSummary), ...nextPage });
export type RunList = z.infer<typeof RunList>;

const queued = { means: "The goal is stored, and no orchestrator has taken it yet.", body: QueuedRun };

export const submit = route(
  {
    method: "post",
    path: "/runs",
    summary: "Submit a goal",
    role: "submit",
    headers: { traceparent: "The run becomes part of this trace." },
    body: Goal,
    replies: {
      200: { means: "This run_id already has this goal.", body: RunSummary },
      201: { means: "The run has started.", body: RunSummary },
      202: queued,
    },
  },
  async ({ body }, { request, store, bus }) => {
    const goal = orBadRequest(checkGoal(body), "The body");
    const { runId, hash, existing } = await submitGoal(bus(), goal, {
      traceparent: request.header("traceparent"),
    });
    const run = existing ?? (await started(store(), runId));
    if (!run) {
      if (await isQueuedBehindAnother(bus(), runId, hash)) throw conflictError(runId);
      return [202, await queuedRun(bus(), runId)];
    }
    if (run.goal_hash !== hash) throw conflictError(runId);
    if (run.refused) throw refusal(run);
    return [existing ? 200 : 201, summaryOf(run)];
  },
);

async function started(store: Store, runId: string): Promise<Run | undefined> {
  for await (const _ of followLog(store.bus, runId, AbortSignal.timeout(INTAKE_WAIT_MS))) break;
  return store.run(runId);
}

async function isQueuedBehindAnother(bus: Transport, runId: string, hash: string): Promise<boolean> {
  const first = await findQueuedGoal(bus, runId);
  const decoded = first && decodeGoal(first.body);
  return Boolean(decoded?.ok && hashOf(decoded.value) !== hash);
}

/** Only an orchestrator knows its blueprints. It lists what it finds wrong, a line each. */
function refusal({ run_id, ending }: Run): HttpError {
  const problems = (ending?.reason ?? "").split("\n").flatMap((line) => /^- (.*)/.exec(line)?.slice(1) ?? []);
  const message = `The goal was refused, and is kept as the failed run ${run_id}.`;
  return new HttpError(422, message, problems.length > 0 ? problems : [ending?.reason ?? ""]);
}

export const list = route(
  {
    method: "get",
    path: "/runs",
    summary: "List runs, with those that started or ended last first",
    role: "read",
    query: z.strictObject({ status: RunStatus.optional(), blueprint: Name.optional(), ...paging(50, 200) }),
    replies: { 200: { means: "A page of runs.", body: RunList } },
  },
  async ({ query }, { store, bus }) => [200, await listRuns(bus(), query, store().run)],
);

export const show = route(
  {
    method: "get",
    path: "/runs/:run_id",
    summary: "Read a run",
    role: "read",
    params: AboutRun,
    replies: { 200: { means: "The run as it is now.", body: ShownRun }, 202: queued },
  },
  async ({ params: { run_id } }, { store, bus, env }) => {
    const state = await store().run(run_id);
    if (!state) {
      await requireRun(bus(), run_id);
      return [202, await queuedRun(bus(), run_id)];
    }
    const run = viewOf(state);
    const trace_url = (state.trace.sampled && traceUrl(run.trace_id, env)) || null;
    return [200, { ...run, stalls: await findStalls(bus(), run), trace_url }];
  },
);

export async function requireRun(bus: Transport, runId: string): Promise<void> {
  if (!(await runExists(bus, runId))) throw noSuchRun(runId);
}

async function queuedRun(bus: Transport, run_id: string): Promise<QueuedRun> {
  return { run_id, status: "queued", stalls: await findStalls(bus, undefined) };
}

async function findStalls(bus: Transport, run: RunView | undefined): Promise<string[]> {
  if (!shouldMove(run, new Date(bus.clock.now()))) return [];
  const [workers, catalogue] = await Promise.all([listWorkers(bus), readCatalogue(bus)]);
  return stallsOf(run, { workers, catalogue });
}
