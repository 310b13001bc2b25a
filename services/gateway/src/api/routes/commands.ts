import {
  QueuedError,
  requireRunExists,
  sendAnswer,
  sendCommand,
  sendMessage,
  sendSignal,
} from "@tercet/client/internal";
import { Name } from "@tercet/contracts";
import type { Context } from "hono";
import { type ApiEnv, defineRoute } from "../define-route.ts";
import { describeJsonBody, readJsonBody } from "../json-body.ts";
import { jsonResponse } from "../named-schemas.ts";
import { RunPath } from "../parameters.ts";
import { AnswerBody, CancelBody, CommandOutcome, SignalBody, TellBody } from "../schemas.ts";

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
    const sender = senderOf(context);
    await requireRunExists(sender.bus, run_id);
    return sendAndRespond(context, async (signal) => {
      await sendAnswer(sender, run_id, { ...body, request: request_id, signal });
    });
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
    const sender = senderOf(context);
    await requireRunExists(sender.bus, run_id);
    return sendAndRespond(context, async (signal) => {
      await sendCommand(sender, { kind: "cancel", run_id, ...body }, { signal });
    });
  },
);

export const tellRunRoute = defineRoute(
  "submit",
  {
    operationId: "tellRun",
    method: "post",
    path: "/runs/{run_id}/tell",
    summary: "Tell a run something, or follow up a run that has ended",
    request: { params: RunPath, body: describeJsonBody(TellBody) },
    responses: COMMAND_RESPONSES,
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const { text } = await readJsonBody(context.req, TellBody);
    const sender = senderOf(context);
    return sendAndRespond(context, async (signal) => ({
      run_id: await sendMessage(sender, { run_id, text }, { signal }),
    }));
  },
);

export const signalRunRoute = defineRoute(
  "submit",
  {
    operationId: "signalRun",
    method: "post",
    path: "/runs/{run_id}/signal",
    summary: "Send a signal that a step waits for, or will",
    request: { params: RunPath, body: describeJsonBody(SignalBody) },
    responses: COMMAND_RESPONSES,
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const { name, data } = await readJsonBody(context.req, SignalBody);
    const sender = senderOf(context);
    return sendAndRespond(context, async (signal) => ({
      run_id: await sendSignal(sender, { run_id, name }, { data, signal }),
    }));
  },
);

const senderOf = ({ var: { deps, caller } }: Pick<Context<ApiEnv>, "var">) => ({
  bus: deps.requireCache().bus,
  principal: caller.name,
});

/** Responds with 200 if an orchestrator applies the command in time, and with 202 if the command is still queued. */
async function sendAndRespond(
  context: Context,
  send: (signal: AbortSignal) => Promise<{ run_id: string } | undefined>,
) {
  try {
    const taken = await send(AbortSignal.timeout(OUTCOME_WAIT_MS));
    return context.json({ outcome: "applied", ...taken } as const, 200);
  } catch (error) {
    if (error instanceof QueuedError) return context.json({ outcome: "queued" } as const, 202);
    throw error;
  }
}
