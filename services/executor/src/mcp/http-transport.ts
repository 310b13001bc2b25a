import { setImmediate } from "node:timers/promises";
import {
  extractWWWAuthenticateParams,
  isJSONRPCRequest,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { sleep } from "@tercet/base";
import type { ToolServer } from "@tercet/config";
import { proxiedFetchWithoutTimeLimit } from "@tercet/network";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { withSourceKept } from "./exact-numbers.ts";
import { AccessDeniedError, type Denial, NoAnswerError, RateLimitError } from "./refusals.ts";

export type HttpServer = Extract<ToolServer, { url: string }>;

/** Gives requests their token, and is told what the server made of it. */
export interface ServerAccess {
  readonly token: string | undefined;
  noteAcceptance(token: string | undefined): void;
  /** Returns the explanation for a person. */
  noteDenial(denial: Denial): string;
}

const END_SESSION_WAIT_MS = 1_000;

const optionsFor = ({ headers }: HttpServer, access: ServerAccess) => ({
  requestInit: { headers },
  authProvider: { token: async () => access.token },
  fetch: (url: string | URL, init?: RequestInit) => fetchFromServer(url, init, access),
});

export function createStreamableTransport(config: HttpServer, access: ServerAccess): Transport {
  return new StreamableTransport(new URL(config.url), optionsFor(config, access));
}

class StreamableTransport extends StreamableHTTPClientTransport {
  #closing: Promise<void> | undefined;

  /**
   * Fails a call whose stream has ended and cannot be resumed, which the SDK would leave waiting for its timeout. The
   * SDK ignores this failure if the call already has its result.
   */
  override async send(
    ...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>
  ): Promise<void> {
    if (!isJSONRPCRequest(message) || message.method !== "tools/call") return super.send(message, options);
    await new Promise<void>((onRequestStreamEnd, reject) => {
      super.send(message, { ...options, onRequestStreamEnd }).catch(reject);
    });
    // A result at the end of the stream is still on its way through the SDK's promises.
    await setImmediate();
    throw new SdkError(SdkErrorCode.ConnectionClosed, "The connection ended before the call had a result");
  }

  /** Ends the server's session. The SDK itself closes the transport after a handshake that failed. */
  override close(): Promise<void> {
    this.#closing ??= this.#endSession().then(() => super.close());
    return this.#closing;
  }

  async #endSession(): Promise<void> {
    const answered = new AbortController();
    const stopWaiting = () => answered.abort();
    this.terminateSession().then(stopWaiting, stopWaiting);
    await sleep(END_SESSION_WAIT_MS, answered.signal);
  }
}

/** The transport of protocol 2024-11-05. A session lasts as long as its stream of events. */
export function createSseTransport(config: HttpServer, access: ServerAccess): Transport {
  let streamFailure: unknown;
  const transport = new SSEClientTransport(new URL(config.url), {
    ...optionsFor(config, access),
    async fetch(address, init) {
      const response = await fetchFromServer(address, init, access).catch((error: unknown) => {
        if (init?.method !== "POST") streamFailure = error;
        throw error;
      });
      if (init?.method !== "POST" || response.status < 400) return response;
      // The SDK's own error has no status, by which to tell that the tool never ran.
      const { status } = response;
      const message = `Error POSTing to endpoint (HTTP ${status}): ${await response.text()}`;
      throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, message, { status });
    },
  });
  // The SDK would open another stream, and so a session that has had no handshake and that answers no earlier call.
  transport.onerror = (error) => {
    if (error instanceof SseError) queueMicrotask(() => void transport.close());
  };
  // The SDK keeps only the text of an error in opening the stream.
  const start = transport.start.bind(transport);
  transport.start = () => start().catch((error: unknown) => Promise.reject(streamFailure ?? error));
  return transport;
}

/**
 * The SDK's errors for a 401, a 403 and a 429 drop the headers that say what to do next. Its parser also rounds long
 * numbers, so each body and each event goes through `withSourceKept` first.
 */
async function fetchFromServer(
  url: string | URL,
  init: RequestInit | undefined,
  access: ServerAccess,
): Promise<Response> {
  const token = access.token && new Headers(init?.headers).get("authorization")?.replace(/^Bearer /, "");
  const response = await proxiedFetchWithoutTimeLimit(url, init).catch((error: unknown) => {
    throw init?.signal?.aborted ? error : new NoAnswerError(error, url);
  });
  if (response.status === 429) {
    await response.body?.cancel();
    throw new RateLimitError(response.headers);
  }
  if (response.status === 401 || response.status === 403) {
    await response.body?.cancel();
    const denial: Denial = {
      status: response.status,
      challenge: extractWWWAuthenticateParams(response),
      token,
    };
    throw new AccessDeniedError(denial, access.noteDenial(denial));
  }
  if (response.ok) access.noteAcceptance(token);
  if (response.status !== 200 || !response.body) return response;
  const isEventStream = response.headers.get("content-type")?.toLowerCase().startsWith("text/event-stream");
  return new Response(
    isEventStream ? eventsWithSourceKept(response.body) : withSourceKept(await response.text()),
    response,
  );
}

function eventsWithSourceKept(body: NonNullable<Response["body"]>): ReadableStream<Uint8Array> {
  let retry: number | undefined;
  const onRetry = (delayMs: number) => {
    retry = delayMs;
  };
  return body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream({ onRetry }))
    .pipeThrough(
      new TransformStream({
        transform({ event, id, data }, output) {
          const fields = Object.entries({ event, id, retry }).filter(([, value]) => value !== undefined);
          const lines = [
            ...fields,
            ...withSourceKept(data)
              .split("\n")
              .map((line) => ["data", line]),
          ];
          output.enqueue(`${lines.map(([name, value]) => `${name}: ${value}\n`).join("")}\n`);
        },
      }),
    )
    .pipeThrough(new TextEncoderStream());
}
