import {
  QueuedError,
  requireRunExists,
  sendAnswer,
  sendCommand,
  sendLabel,
  sendMessage,
  sendRetry,
  sendSignal,
} from "@tercet/client/internal";
import { Name } from "@tercet/contracts";
import type { Context } from "hono";
import type { BusCache } from "../../bus-cache.ts";
import { type ApiEnv, defineRoute } from "../define-route.ts";
import { describeJsonBody, readJsonBody } from "../json-body.ts";
import { jsonResponse } from "../named-schemas.ts";
import { RunPath } from "../parameters.ts";
import {
  AnswerBody,
  CancelBody,
  CommandOutcome,
  CommandState,
  LabelBody,
  RetryBody,
  SignalBody,
  TellBody,
} from "../schemas.ts";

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

export const retryRunRoute = defineRoute(
  "submit",
  {
    operationId: "retryRun",
    method: "post",
    path: "/runs/{run_id}/retry",
    summary: "Start a new run that carries on from the accepted steps of a failed or cancelled run",
    request: { params: RunPath, body: describeJsonBody(RetryBody) },
    responses: COMMAND_RESPONSES,
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const body = await readJsonBody(context.req, RetryBody);
    const sender = senderOf(context);
    return sendAndRespond(context, async (signal) => ({
      run_id: await sendRetry(sender, run_id, { ...body, signal }),
    }));
  },
);

export const labelVerdictRoute = defineRoute(
  "answer",
  {
    operationId: "labelVerdict",
    method: "post",
    path: "/runs/{run_id}/label",
    summary: "Say whether one of the critic's verdicts was right",
    request: { params: RunPath, body: describeJsonBody(LabelBody) },
    responses: COMMAND_RESPONSES,
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const body = await readJsonBody(context.req, LabelBody);
    const sender = senderOf(context);
    return sendAndRespond(context, async (signal) => {
      await sendLabel(sender, { ...body, run_id }, { signal });
    });
  },
);

export const readCommandRoute = defineRoute(
  "read",
  {
    operationId: "readCommand",
    method: "get",
    path: "/runs/{run_id}/commands/{command_id}",
    summary: "Read what came of a command that was queued",
    request: { params: RunPath.extend({ command_id: Name }) },
    responses: {
      200: jsonResponse("A command that no log of the run's chain has counts as queued.", CommandState),
    },
  },
  async (context) => {
    const { run_id, command_id } = context.req.valid("param");
    const cache = context.var.deps.requireCache();
    await requireRunExists(cache.bus, run_id);
    return context.json(await readCommandState(cache, run_id, command_id), 200);
  },
);

/** A message or a signal goes to the latest run of a chain, so the later runs are looked at too. */
async function readCommandState(cache: BusCache, run_id: string, commandId: string): Promise<CommandState> {
  const { next_run, command_ids = [], refusals = [] } = (await cache.loadRun(run_id)) ?? {};
  const refusal = refusals.find(({ command_id }) => command_id === commandId);
  if (refusal) return { outcome: "refused", reason: refusal.reason };
  if (next_run?.command_id === commandId) return { outcome: "applied", run_id: next_run.run_id };
  if (command_ids.includes(commandId)) return { outcome: "applied", run_id };
  return next_run ? readCommandState(cache, next_run.run_id, commandId) : { outcome: "queued" };
}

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
    if (error instanceof QueuedError)
      return context.json({ outcome: "queued", command_id: error.commandId } as const, 202);
    throw error;
  }
}
