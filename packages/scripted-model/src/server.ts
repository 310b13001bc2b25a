import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { parseExactly } from "@tercet/base";
import { positionsOf } from "./api/positions.ts";
import { prefixesOf } from "./api/prefix.ts";
import type { BilledUsage } from "./api/prompt-cache.ts";
import { PromptCache } from "./api/prompt-cache.ts";
import { findRefusal } from "./api/refusals.ts";
import { MAX_OUTPUT_TOKENS, ModelRequest } from "./api/request-schema.ts";
import { messageFor, sendError, sendJson, sendStream } from "./api/responses.ts";
import type { Script } from "./script.ts";

export interface ScriptedModel {
  /** The value for `ANTHROPIC_BASE_URL`. The server accepts any API key. */
  url: string;
  /** Every request that reached the script. */
  requests: ModelRequest[];
  /** Why each other request was refused, and each error that the script threw. A test expects none. */
  refusals: string[];
  /** The usage that the reply to one of `requests` reported, once that reply has begun. */
  usageOf(request: ModelRequest): BilledUsage | undefined;
  close(): Promise<void>;
}

/** A shorter prefix than `minCachedTokens` is not cached. Where no figure is published, it is the model's predecessor's. */
const MODELS = new Map([
  ["claude-fable-5-2", { lifecycle: "active", minCachedTokens: 512 }],
  ["claude-opus-5-6", { lifecycle: "active", minCachedTokens: 512 }],
  ["claude-opus-5-5", { lifecycle: "active", minCachedTokens: 512 }],
  ["claude-sonnet-5-5", { lifecycle: "active", minCachedTokens: 1_024 }],
  ["claude-sonnet-5-6", { lifecycle: "active", minCachedTokens: 1_024 }],
  ["claude-haiku-5-5", { lifecycle: "active", minCachedTokens: 4_096 }],
  ["claude-sonnet-4-5", { lifecycle: "retired", minCachedTokens: 1_024 }],
]);

/**
 * Starts a Messages API server, on loopback by default. The server answers from a script, and refuses the
 * requests that the real API refuses. `now` is the clock by which cache entries expire.
 */
export async function startScriptedModel(
  script: Script,
  { port = 0, host = "127.0.0.1", windowTokens = 1_000_000, now = Date.now } = {},
): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const refusals: string[] = [];
  const usages = new WeakMap<ModelRequest, BilledUsage>();
  const cache = new PromptCache(now);
  const pausedPrefixes = new Set<string>();

  async function sendMessageReply(body: string, response: ServerResponse): Promise<void> {
    JSON.parse(body, refuseLoneSurrogates);
    const parsed = ModelRequest.safeParse(parseExactly(body));
    if (!parsed.success)
      throw new Error(
        parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "),
      );
    const request = parsed.data;
    const model = MODELS.get(request.model);
    if (model?.lifecycle !== "active")
      return sendError(response, { status: 404, message: `model: ${request.model}` });
    const prefixes = prefixesOf(request);
    const positions = positionsOf(request);
    const tokens = positions.at(-1)?.tokens ?? 0;
    if (tokens > windowTokens)
      throw new Error(`prompt is too long: ${tokens} tokens > ${windowTokens} maximum`);
    const isPrefilled =
      request.messages.at(-1)?.role === "assistant" && !pausedPrefixes.has(prefixes.at(-2) ?? "");
    const refusal = isPrefilled
      ? "This model does not support assistant prefill."
      : findRefusal(request, prefixes);
    if (refusal) throw new Error(refusal);

    requests.push(request);
    const cached = cache.read(positions, model.minCachedTokens);
    const hungUp = new AbortController();
    response.once("close", () => hungUp.abort());
    const reply = await script(request, hungUp.signal);
    if ("status" in reply) return sendError(response, reply);
    const whole = prefixes.at(-1);
    if (whole && reply.stop_reason === "pause_turn") pausedPrefixes.add(whole);
    const message = messageFor(reply, request, { whole, usage: cached.usage });
    cached.store();
    usages.set(request, message.usage);
    if (request.stream) await sendStream(response, message, reply);
    else sendJson(response, 200, message);
  }

  async function route(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { authorization, "x-api-key": key, "anthropic-version": version } = incoming.headers;
    if (!authorization && !key) return sendError(response, { status: 401, message: "missing API key" });
    if (!version) throw new Error("anthropic-version: header is required");
    const path = incoming.url?.split("?")[0] ?? "";
    if (incoming.method === "POST" && path === "/v1/messages")
      return sendMessageReply(await text(incoming), response);
    const id = path.replace("/v1/models/", "");
    const lifecycle = MODELS.get(id)?.lifecycle;
    if (!lifecycle) return sendError(response, { status: 404, message: `not found: ${id}` });
    sendJson(response, 200, {
      type: "model",
      id,
      display_name: id,
      lifecycle,
      max_input_tokens: windowTokens,
      max_tokens: MAX_OUTPUT_TOKENS,
    });
  }

  const server = createServer((incoming, response) =>
    route(incoming, response).catch((error: unknown) => {
      if (response.destroyed) return;
      const message = error instanceof Error ? error.message : String(error);
      refusals.push(message);
      sendError(response, { status: 400, message });
    }),
  );
  await once(server.listen(port, host), "listening");
  const close = async () => {
    server.close().closeAllConnections();
    await once(server, "close");
  };
  const usageOf = (request: ModelRequest) => usages.get(request);
  return { url: `http://${host}:${Object(server.address()).port}`, requests, refusals, usageOf, close };
}

function refuseLoneSurrogates(_key: string, value: unknown): unknown {
  if (typeof value === "string" && !value.isWellFormed()) throw new Error("The body has a lone surrogate.");
  return value;
}
