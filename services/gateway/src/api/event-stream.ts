import { forwardAbort, sleep } from "@tercet/base";
import { BusError, type Transport } from "@tercet/bus";
import type { Logger } from "@tercet/runtime";

/** A heartbeat keeps proxies from closing a quiet stream, and lets the reader notice a dead stream. */
const HEARTBEAT_MS = 10_000;

export interface ServerSentEvent {
  id: number;
  data: object;
}

type Events = AsyncGenerator<ServerSentEvent, void>;

/**
 * Responds with server-sent events. An event is read only when the socket has taken the one before, so a slow reader
 * costs no memory. Hono's `streamSSE` is not used, because it prints a failed read to stderr, outside the JSON log.
 */
export function createEventStreamResponse(
  bus: Transport,
  { stopping, log }: { stopping: AbortSignal; log: Logger },
  readEvents: (signal: AbortSignal) => Events,
): Response {
  const finished = new AbortController();
  const reading = new AbortController();
  forwardAbort(finished.signal, reading);
  finished.signal.addEventListener("abort", forwardAbort(stopping, reading));
  const chunks = readChunksWithHeartbeats(readEvents(reading.signal), bus);
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const next = await chunks.next().catch((error: unknown) => {
          if (!(error instanceof BusError)) log.error({ err: error }, "a stream of events failed");
          return { done: true, value: "" };
        });
        if (finished.signal.aborted) return;
        if (next.done) controller.close();
        else controller.enqueue(Buffer.from(next.value));
        if (next.done) finished.abort();
      },
      cancel() {
        finished.abort();
        void chunks.return().catch(() => undefined);
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, { headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" } });
}

/** Ends when the connection to the bus is lost. The reader then reconnects, and gets a 503 that says what is wrong. */
async function* readChunksWithHeartbeats(events: Events, bus: Transport): AsyncGenerator<string, void> {
  try {
    yield "retry: 1000\n\n";
    for (let nextEvent = events.next(); bus.status === "connected"; ) {
      const timer = new AbortController();
      const result = await Promise.race([nextEvent, sleep(HEARTBEAT_MS, timer.signal)]).finally(() =>
        timer.abort(),
      );
      if (result?.done) return;
      yield result ? `id: ${result.value.id}\ndata: ${JSON.stringify(result.value.data)}\n\n` : ":\n\n";
      if (result) nextEvent = events.next();
    }
  } finally {
    void events.return().catch(() => undefined);
  }
}
