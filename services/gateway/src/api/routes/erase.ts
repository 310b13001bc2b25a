import { runWithSignals } from "@tercet/base";
import { type EraseTarget, QueuedError, sendErase } from "@tercet/client/internal";
import { Erasure, Scope } from "@tercet/contracts";
import type { Context } from "hono";
import * as z from "zod";
import { type ApiEnv, defineRoute } from "../define-route.ts";
import { jsonResponse } from "../named-schemas.ts";
import { RunPath } from "../parameters.ts";
import { CommandOutcome } from "../schemas.ts";

const OUTCOME_WAIT_MS = 20_000;

const RESPONSES = {
  200: jsonResponse(
    "What was removed. The counts are 0 if nothing that the token may see was stored.",
    Erasure,
  ),
  202: jsonResponse(
    "The erasure is stored, and goes on by itself. Send it again to see when nothing is left.",
    CommandOutcome,
  ),
};

export const eraseRunRoute = defineRoute(
  "admin",
  {
    operationId: "eraseRun",
    method: "delete",
    path: "/runs/{run_id}",
    summary: "Cancel a run with the rest of its chain, and remove all that is stored of them",
    request: { params: RunPath },
    responses: RESPONSES,
  },
  (context) => eraseAndRespond(context, context.req.valid("param")),
);

export const eraseScopeRoute = defineRoute(
  "admin",
  {
    operationId: "eraseScope",
    method: "delete",
    path: "/runs",
    summary: "Cancel the runs of a scope and of those below it, and remove all that is stored of them",
    request: { query: z.strictObject({ scope: Scope }) },
    responses: RESPONSES,
  },
  (context) => eraseAndRespond(context, context.req.valid("query")),
);

async function eraseAndRespond(context: Context<ApiEnv>, target: EraseTarget) {
  const { deps, caller } = context.var;
  const { bus } = deps.requireCache();
  try {
    const erasure = await runWithSignals([AbortSignal.timeout(OUTCOME_WAIT_MS), deps.stopping], (signal) =>
      sendErase({ bus, principal: caller.name }, { ...target, rules: caller.rules }, { signal }),
    );
    return context.json(erasure, 200);
  } catch (error) {
    if (error instanceof QueuedError) return context.json({ outcome: "queued" } as const, 202);
    throw error;
  }
}
