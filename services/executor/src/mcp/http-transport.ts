import { StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import type { ToolServer } from "@tercet/config";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { withSourceKept } from "./exact-numbers.ts";
import { RateLimitError } from "./refusals.ts";

/**
 * MCP over streamable HTTP, with the SDK's own transport. Only its `fetch` is wrapped, to avoid two faults.
 * The SDK's error for a 429 drops the Retry-After header, so a call would not know how long to wait. The
 * SDK's parser also rounds long numbers, so each body and each event goes through `withSourceKept` first.
 */
export function createHttpTransport({ url, headers }: Extract<ToolServer, { url: string }>): Transport {
  return new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    fetch: fetchFromServer,
  });
}

async function fetchFromServer(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.status === 429) {
    await response.body?.cancel();
    throw new RateLimitError(response.headers);
  }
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
