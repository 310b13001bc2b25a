import { QueuedError, requireRunExists, sendAnswer, sendCommand } from "@tercet/client/internal";
import { Name } from "@tercet/contracts";
import type { Context } from "hono";
import { defineRoute } from "../define-route.ts";
import { describeJsonBody, readJsonBody } from "../json-body.ts";
import { jsonResponse } from "../named-schemas.ts";
import { RunPath } from "../parameters.ts";
import { AnswerBody, CancelBody, CommandOutcome } from "../schemas.ts";

const OUTCOME_WAIT_MS = 5_000;

const COMMAND_RESPONSES = {
  200: jsonResponse("It is in the run's log.", CommandOutcome),
  202: jsonResponse(
    "It is stored, and no orchestrator has taken it yet. The run's log will say what came of it.",
    CommandOutcome,
  ),
};

export const answerRequestRoute = defineRoute(
  "answer",
  {
    operationId: "answerRequest",
    method: "post",
    path: "/runs/{run_id}/requests/{request_id}/answer",
    summary: "Answer a request",
    request: { params: RunPath.extend({ request_id: Name }), body: describeJsonBody(AnswerBody) },
    responses: COMMAND_RESPONSES,
  },
  async (context) => {
    const { run_id, request_id } = context.req.valid("param");
    const body = await readJsonBody(context.req, AnswerBody);
    const { bus } = context.var.deps.requireCache();
    await requireRunExists(bus, run_id);
    const sender = { bus, principal: context.var.caller.name };
    return sendAndRespond(context, (signal) =>
      sendAnswer(sender, run_id, { ...body, request: request_id, signal }),
    );
  },
);

export const cancelRunRoute = defineRoute(
  "submit",
  {
    operationId: "cancelRun",
    method: "post",
    path: "/runs/{run_id}/cancel",
    summary: "Cancel a run",
    request: { params: RunPath, body: describeJsonBody(CancelBody) },
    responses: COMMAND_RESPONSES,
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const body = await readJsonBody(context.req, CancelBody);
    const { bus } = context.var.deps.requireCache();
    await requireRunExists(bus, run_id);
    const sender = { bus, principal: context.var.caller.name };
    return sendAndRespond(context, (signal) =>
      sendCommand(sender, { kind: "cancel", run_id, ...body }, { signal }),
    );
  },
);

/** Responds with 200 if an orchestrator applies the command in time, and with 202 if the command is still queued. */
async function sendAndRespond(context: Context, send: (signal: AbortSignal) => Promise<unknown>) {
  try {
    await send(AbortSignal.timeout(OUTCOME_WAIT_MS));
    return context.json({ outcome: "applied" } as const, 200);
  } catch (error) {
    if (error instanceof QueuedError) return context.json({ outcome: "queued" } as const, 202);
    throw error;
  }
}
