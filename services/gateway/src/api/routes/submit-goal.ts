import { hashOf } from "@tercet/base";
import { followLog, searchQueuedGoals, type Transport } from "@tercet/bus";
import { goalConflictError, submitGoal } from "@tercet/client/internal";
import { Goal, RunSummary } from "@tercet/contracts";
import { checkGoal, decodeGoal, findAccessProblem, ownershipOf, type Run, runSummaryOf } from "@tercet/run";
import * as z from "zod";
import type { BusCache } from "../../bus-cache.ts";
import { HttpError, orBadRequest } from "../../http-errors.ts";
import { defineRoute } from "../define-route.ts";
import { describeJsonBody, readJsonBody } from "../json-body.ts";
import { jsonResponse } from "../named-schemas.ts";
import { QueuedRun } from "../schemas.ts";
import { describeQueuedRun } from "../stalls.ts";

/** How long a submission waits for an orchestrator to start the run. */
const START_WAIT_MS = 2_000;

export const submitGoalRoute = defineRoute(
  "submit",
  {
    operationId: "submitGoal",
    method: "post",
    path: "/runs",
    summary: "Submit a goal",
    request: {
      headers: z.object({
        traceparent: z.string().optional().describe("The run becomes part of this trace."),
      }),
      body: describeJsonBody(Goal),
    },
    responses: {
      200: jsonResponse("This run_id already has this goal.", RunSummary),
      201: jsonResponse("The run has started.", RunSummary),
      202: jsonResponse("The goal is stored, and no orchestrator has taken it yet.", QueuedRun),
    },
  },
  async (context) => {
    const goal = orBadRequest(checkGoal(await readJsonBody(context.req, Goal)), "The body");
    const { caller } = context.var;
    const denial = findAccessProblem(caller, ownershipOf({ goal }));
    if (denial) throw new HttpError(403, `The token ${caller.name} may not submit this goal.`, [denial]);
    const cache = context.var.deps.requireCache();
    const { runId, hash, existingRun } = await submitGoal(cache.bus, goal, context.req.valid("header"), {
      name: caller.name,
      needsResult: false,
    });
    const run = existingRun ?? (await waitForRunToStart(cache, runId));
    if (!run) {
      const firstHash = await readHashOfFirstQueuedGoal(cache.bus, runId);
      if (firstHash !== undefined && firstHash !== hash) throw goalConflictError(runId);
      return context.json(await describeQueuedRun(cache.bus, runId, goal), 202);
    }
    if (run.goal_hash !== hash) throw goalConflictError(runId);
    if (run.refused) throw refusedGoalError(run);
    return context.json(runSummaryOf(run), existingRun ? 200 : 201);
  },
);

async function waitForRunToStart(cache: BusCache, runId: string): Promise<Run | undefined> {
  for await (const _ of followLog(cache.bus, runId, AbortSignal.timeout(START_WAIT_MS))) break;
  return cache.loadRun(runId);
}

/** When several queued goals have the same run id, the first of them will get the id. */
async function readHashOfFirstQueuedGoal(bus: Transport, runId: string): Promise<string | undefined> {
  const message = await searchQueuedGoals(bus, runId);
  const decoded = message && decodeGoal(message.body);
  return decoded?.ok ? hashOf(decoded.value) : undefined;
}

/**
 * The gateway cannot find every mistake in a goal, because only an orchestrator knows the blueprints. The orchestrator
 * lists the mistakes in the reason of the run's ending, one on each line.
 */
function refusedGoalError({ run_id, ending }: Run): HttpError {
  const problems = (ending?.reason ?? "").split("\n").flatMap((line) => /^- (.*)/.exec(line)?.slice(1) ?? []);
  const message = `The goal was refused, and is kept as the failed run ${run_id}.`;
  return new HttpError(422, message, problems.length > 0 ? problems : [ending?.reason ?? ""]);
}
