import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { ErrorReply, TurnReply } from "../script.ts";
import { signatureOf } from "./prefix.ts";
import type { InputUsage } from "./prompt-cache.ts";
import type { Block, ModelRequest } from "./request-schema.ts";
import { tokensInBlocks } from "./tokens.ts";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, reply: ErrorReply): void {
  if (reply.retry_after_s !== undefined) response.setHeader("retry-after", reply.retry_after_s);
  for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value);
  sendJson(response, reply.status, errorBody(reply));
}

function errorBody({ status, message, error_code }: ErrorReply) {
  const type = ERROR_TYPES[status] ?? "api_error";
  return { type: "error", error: { type, message: message ?? type, details: error_code && { error_code } } };
}

/** Every turn begins with a signed thinking block, so a client that edits its history is caught. */
export function messageFor(
  reply: TurnReply,
  request: ModelRequest,
  input: { whole?: string; usage: InputUsage },
) {
  const { calls = [], text = reply.answer === undefined ? "" : JSON.stringify(reply.answer) } = reply;
  const content: Block[] = [
    { type: "thinking", thinking: "", signature: signatureOf(input.whole, "") },
    ...(text ? [{ type: "text", text, citations: null } as const] : []),
    ...calls.map(
      ({ id = newId("toolu"), tool, arguments: args }): Block => ({
        type: "tool_use",
        id,
        name: tool,
        input: args,
      }),
    ),
  ];
  const stop_reason = reply.stop_reason ?? (calls.length > 0 ? "tool_use" : "end_turn");
  const inputUsage: InputUsage =
    reply.input_tokens === undefined
      ? input.usage
      : { input_tokens: reply.input_tokens, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
  return {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model: request.model,
    content,
    stop_reason,
    stop_sequence: null,
    stop_details:
      stop_reason === "refusal" ? { type: "refusal", category: null, explanation: text || null } : null,
    usage: { ...inputUsage, output_tokens: tokensInBlocks(content) },
  };
}

const PING_MS = 100;
/** These events are the start of the message and the start of its thinking block. */
const EVENTS_BEFORE_THINKING = 2;

const formatEvents = (events: { type: string }[]) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

export async function sendStream(
  response: ServerResponse,
  message: ReturnType<typeof messageFor>,
  { interrupt, interrupt_after, thinking_ms }: TurnReply,
): Promise<void> {
  const { content, stop_reason, stop_sequence, stop_details, usage } = message;
  const openingEvents = [
    {
      type: "message_start",
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    ...content.flatMap(blockEvents),
  ];
  const closingEvents = [
    {
      type: "message_delta",
      delta: { stop_reason, stop_sequence, stop_details },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: "message_stop" },
  ];
  const events: { type: string }[] = interrupt
    ? openingEvents.slice(0, interrupt_after)
    : [...openingEvents, ...closingEvents];
  if (interrupt === "overloaded") events.push(errorBody({ status: 529 }));
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (thinking_ms) {
    response.write(formatEvents(events.splice(0, EVENTS_BEFORE_THINKING)));
    await sendPings(response, thinking_ms);
  }
  const body = formatEvents(events);
  if (interrupt === "reset") response.write(body, () => response.socket?.resetAndDestroy());
  else if (interrupt === "silence" || interrupt === "pings") response.write(body);
  else response.end(body);
  if (interrupt === "pings") await sendPings(response, Infinity);
}

async function sendPings(response: ServerResponse, forMs: number): Promise<void> {
  for (const until = performance.now() + forMs; performance.now() < until && !response.destroyed; ) {
    response.write(formatEvents([{ type: "ping" }]));
    await sleep(PING_MS);
  }
}

function blockEvents(block: Block, index: number) {
  const [empty, deltas] = splitBlock(block);
  return [
    { type: "content_block_start", index, content_block: empty },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

function splitBlock(block: Block): [empty: object, deltas: object[]] {
  const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
  switch (block.type) {
    case "thinking":
      return [{ ...block, signature: "" }, [{ type: "signature_delta", signature: block.signature }]];
    case "text":
      return [{ ...block, text: "" }, halves(block.text).map((text) => ({ type: "text_delta", text }))];
    case "tool_use":
      return [
        { ...block, input: {} },
        halves(JSON.stringify(block.input)).map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        })),
      ];
    default:
      return [block, []];
  }
}
