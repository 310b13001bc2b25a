import {
  Client,
  type ElicitResult,
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/client";
import { messageOf, sleep } from "@tercet/base";
import type { AnswerToServer, QuestionRound, ToolCall } from "@tercet/contracts";
import { META_KEYS } from "@tercet/contracts";
import type { AskedRound } from "@tercet/run";
import { type CallOptions, ErrorReply, type ToolReply, WORKER_STOPPED_REPLY } from "../tools/toolbox.ts";
import { type CallEvent, CallInFlight } from "./call-in-flight.ts";
import { questionRouterOf } from "./elicitation.ts";
import { holdCall, takeHeldCall } from "./held-calls.ts";
import type { ListedTool } from "./list-tools.ts";
import { roundFromInputRequests, roundFromLinks, UnusableQuestionError } from "./read-elicitation.ts";
import {
  isAboutTheResult,
  isRefusalOfCall,
  neverReachedTool,
  RateLimitError,
  wasRejectedBeforeRunning,
} from "./refusals.ts";
import type { McpServer } from "./server.ts";
import { readToolReply } from "./tool-reply.ts";

/** A server may ask for nothing, and only want its state sent back. */
const MAX_ROUNDS_WITHOUT_QUESTION = 10;
const ROUND_PAUSE_MS = 250;

const NOBODY_TO_ASK = "The server asked a question, which cannot be put to a person during this call.";

type Options = CallOptions & { timeout: number };

/** What a call carries when it goes on from an input-required result. */
interface RoundParams {
  inputResponses?: Record<string, ElicitResult>;
  requestState?: string;
}

interface Exchange {
  server: McpServer;
  options: Options;
  /** The tool has run before this request, so no refusal of this request shows that the call changed nothing. */
  hasBegun: boolean;
}

/** Resolves with the tool's reply, good or bad, or with its questions. Rejects when it is unknown whether the tool ran. */
export async function callTool(
  server: McpServer,
  tool: ListedTool,
  call: ToolCall,
  options: Options,
): Promise<ToolReply> {
  const { answered, origin, signal, waitForClearance } = options;
  const delivery = answered?.round.delivery;
  if (answered && delivery?.type === "held_call")
    return answerHeldCall(takeHeldCall(delivery.held_call_id), answered, { server, options, hasBegun: true });

  const params = {
    name: tool.calledAs,
    arguments: call.arguments,
    _meta: {
      [META_KEYS.idempotencyKey]: call.idempotency_key,
      [META_KEYS.runId]: origin?.run_id,
      [META_KEYS.scope]: origin?.scope,
    },
  };
  // The client is given no output schema, so that it cannot reject the reply of a tool that has already
  // run.
  const toolDefinition = {
    name: tool.calledAs,
    inputSchema: { ...tool.inputSchema, type: "object" as const },
  };
  let roundParams = answered && roundParamsOf(answered);

  for (let tries = 1, rounds = 1; ; ) {
    const exchange = { server, options, hasBegun: roundParams !== undefined };
    const client = await server.waitForConnection(signal).catch((error) => notMadeReply(error, exchange));
    if (!(client instanceof Client)) return client;
    const inFlight = new CallInFlight(tool.calledAs, client, server);
    if (!(await inFlight.waitToGoAhead(signal, waitForClearance))) {
      if (exchange.hasBegun) throw new Error("Its worker had to stop.");
      return WORKER_STOPPED_REPLY;
    }
    if (inFlight.withdrawIfConnectionLost()) {
      if (tries++ > 1) return notMadeReply("The connection to the server was lost.", exchange);
      continue;
    }
    inFlight.send({ ...params, ...roundParams }, toolDefinition);
    const event = await inFlight.waitForEvent(options);

    if (event.type === "error" && neverReachedTool(event.error) && !inFlight.hasAsked) {
      if (!signal.aborted) server.pingAndDropIfDead(client);
      if (tries++ > 1) return notMadeReply(event.error, exchange);
      continue;
    }
    // A tool may go on without its answer. A read can be sent anew, and then takes a turn in which to ask.
    if (event.type === "result" && call.effect === "read" && inFlight.refusal?.isLikelyAsker)
      throw new Error(inFlight.refusal.reason);
    const result: unknown = event.type === "result" && event.result;
    if (!isInputRequiredResult(result) || Object.keys(result.inputRequests ?? {}).length > 0)
      return replyTo(event, inFlight, exchange);
    if (rounds++ === MAX_ROUNDS_WITHOUT_QUESTION)
      return {
        ok: false,
        text: `The server put off its result ${MAX_ROUNDS_WITHOUT_QUESTION} times, and asked nothing.`,
      };
    roundParams = { requestState: result.requestState };
    await sleep(ROUND_PAUSE_MS, signal);
  }
}

const elicitResultOf = ({ choice, values }: AnswerToServer): ElicitResult => ({
  action: choice,
  // The orchestrator has checked the values against the form, which allows only these types.
  ...(values && { content: values as ElicitResult["content"] }),
});

function roundParamsOf({ round: { delivery }, answers }: AskedRound): RoundParams {
  if (delivery.type !== "call_with_answers") return {};
  return {
    inputResponses: Object.fromEntries(answers.map((answer) => [answer.key, elicitResultOf(answer)])),
    requestState: delivery.request_state,
  };
}

async function answerHeldCall(
  inFlight: CallInFlight | undefined,
  { answers: [answer] }: AskedRound,
  exchange: Exchange,
): Promise<ToolReply> {
  const { server, options } = exchange;
  if (!inFlight || !answer)
    throw new Error(
      "The call was lost while it waited for the answer: its executor stopped, or an hour passed.",
    );
  const denial = await server.renewTokenIfRefused(inFlight.client);
  if (denial) {
    inFlight.release("The answer could not be given.");
    throw new Error(`The answer could not be given. ${denial}`);
  }
  let mayGoAhead = false;
  try {
    mayGoAhead = await inFlight.waitToGoAhead(options.signal, options.waitForClearance);
  } finally {
    if (!mayGoAhead) inFlight.release("The run was stopped.");
  }
  if (!mayGoAhead) throw new Error("Its worker had to stop.");

  const wasGiven = inFlight.giveAnswer(answer.elicitation, elicitResultOf(answer));
  const pendingReply = replyTo(await inFlight.waitForEvent(options), inFlight, exchange);
  if (wasGiven) return pendingReply;
  const tooLate = "The server had stopped waiting, and did not get the answer.";
  const reply = await pendingReply.catch((error): ToolReply => ({ ok: false, text: messageOf(error) }));
  if (!reply.ok && !reply.questions) throw new Error(`${tooLate} ${reply.text}`);
  return withNote(reply, tooLate);
}

const withNote = (reply: ToolReply, note: string): ToolReply => ({
  ...reply,
  note: reply.note ? `${reply.note} ${note}` : note,
});

async function replyTo(event: CallEvent, inFlight: CallInFlight, exchange: Exchange): Promise<ToolReply> {
  const { server, options } = exchange;
  if (event.type === "question") {
    if (!options.watchForStop) {
      inFlight.release(NOBODY_TO_ASK);
      return { ok: false, text: NOBODY_TO_ASK };
    }
    const held_call_id = holdCall(inFlight, options.watchForStop);
    const questions = [{ key: "", elicitation: event.elicitation }];
    return askingReply(() => ({ questions, delivery: { type: "held_call", held_call_id } }));
  }

  const { client, refusal } = inFlight;
  const hasBegun = exchange.hasBegun || inFlight.hasAsked;
  if (event.type === "error") {
    if (refusal && !refusal.mayBeAskedAgain) return { ok: false, text: refusal.reason };
    return replyToError(event.error, client, { ...exchange, hasBegun });
  }
  const result: unknown = event.result;
  if (isInputRequiredResult(result))
    return askingReply(() => roundFromInputRequests(result.inputRequests ?? {}, result.requestState, server));
  const reply = await questionRouterOf(client).withQuestionsRefused(NOBODY_TO_ASK, () =>
    readToolReply(event.result, {
      client,
      redactor: server.redactor,
      signal: options.signal,
    }),
  );
  if (refusal?.mayBeAskedAgain && !reply.ok && !reply.not_made) throw new Error(refusal.reason);
  if (refusal) return withNote(reply, refusal.reason);
  return !reply.ok && !hasBegun && isRefusalOfCall(reply.text, inFlight.tool)
    ? { ...reply, not_made: true }
    : reply;
}

function askingReply(readRound: () => QuestionRound): ToolReply {
  try {
    return { ok: false, text: NOBODY_TO_ASK, questions: readRound() };
  } catch (error) {
    if (error instanceof UnusableQuestionError) return { ok: false, text: error.message };
    throw error;
  }
}

// The original errors are not passed on, because their causes may contain a secret.
function replyToError(error: unknown, client: Client, exchange: Exchange): ToolReply {
  const { server, options, hasBegun } = exchange;
  const message = server.redactor.text(messageOf(error));
  if (wasRejectedBeforeRunning(error)) return notMadeReply(error, exchange);
  if (error instanceof RateLimitError) {
    if (hasBegun) throw new Error(message);
    return { ok: false, text: error.message, rate_limit: { retry_after_ms: error.retryAfterMs } };
  }
  if (error instanceof ProtocolError) {
    if (error.code === ProtocolErrorCode.UrlElicitationRequired)
      return askingReply(() => roundFromLinks(error.data, server));
    if (error.code === ProtocolErrorCode.MissingRequiredClientCapability)
      return {
        ok: false,
        text: `The server needs an MCP feature that Tercet does not offer. It said: ${message}`,
      };
    if (!isAboutTheResult(error.message)) throw new ErrorReply(message);
  }
  if (!options.signal.aborted) server.pingAndDropIfDead(client);
  throw new Error(message);
}

function notMadeReply(error: unknown, { server, hasBegun }: Exchange): ToolReply {
  const message = server.redactor.text(messageOf(error));
  if (hasBegun) throw new Error(`The call had begun, and could not be carried on. ${message}`);
  return { ok: false, text: `The call was not made. ${message}`, not_made: true };
}
