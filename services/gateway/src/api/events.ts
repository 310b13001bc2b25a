import {
  endsItsRun,
  follow,
  openAll,
  pause,
  type StoredMessage,
  scan,
  subjects,
  type Transport,
} from "@tercet/bus";
import { check, describeEvent, excerpt, LogEntry } from "@tercet/contracts";
import * as z from "zod";
import { orBadRequest } from "../failures.ts";
import { AboutRun, Cursor, route } from "./route.ts";
import { requireRun } from "./runs.ts";

/** Keeps proxies from closing a quiet stream, and lets its reader notice a dead one. */
const HEARTBEAT_MS = 10_000;
const LINE_EXCERPT = 1_000;

export const NarratedEntry = LogEntry.extend({
  lines: z.array(z.object({ label: z.string(), text: z.string() })).describe("Each event in words."),
});
export type NarratedEntry = z.infer<typeof NarratedEntry>;

export const events = route(
  {
    method: "get",
    path: "/runs/:run_id/events",
    summary: "Follow a run's log, from its start until the run ends",
    role: "read",
    params: AboutRun,
    headers: { "Last-Event-ID": "Go on after this entry. Once there is no more to come, the status is 204." },
    replies: { 200: { means: "One event for each entry of the log.", body: NarratedEntry } },
    streams: true,
  },
  async ({ params: { run_id } }, { request, bus, stopping }) => {
    const after = orBadRequest(
      check(Cursor, request.header("last-event-id") || "0", ["Last-Event-ID"]),
      "A header",
    );
    await requireRun(bus(), run_id);
    const subject = subjects.events(run_id);
    const hasEnded = await endedBy(bus(), subject, after);
    // Any other status would have a browser come back for ever.
    if (hasEnded && !(await bus().next(subject, after))) return new Response(null, { status: 204 });

    const gone = new AbortController();
    const signal = AbortSignal.any([gone.signal, stopping]);
    const chunks = withHeartbeats(
      framesOf(
        bus(),
        hasEnded ? scan(bus(), subject, after) : untilTheEnd(bus(), { subject, after, signal }),
      ),
      bus(),
    );
    // An entry is read from the bus only when the socket has taken the one before, so a slow reader costs no memory.
    const body = new ReadableStream<Uint8Array>(
      {
        async pull(controller) {
          const next = await chunks.next().catch(() => ({ done: true, value: "" }));
          if (gone.signal.aborted) return;
          if (next.done) controller.close();
          else controller.enqueue(Buffer.from(next.value));
          if (next.done) gone.abort();
        },
        cancel() {
          gone.abort();
          void chunks.return().catch(() => undefined);
        },
      },
      { highWaterMark: 0 },
    );
    return new Response(body, {
      headers: { "content-type": "text/event-stream", "x-accel-buffering": "no" },
    });
  },
);

async function endedBy(bus: Transport, subject: string, sequence: number): Promise<boolean> {
  if (sequence === 0) return false;
  for await (const message of scan(bus, subject)) {
    if (message.sequence > sequence) break;
    if (endsItsRun(message)) return true;
  }
  return false;
}

async function* untilTheEnd(
  bus: Transport,
  { subject, after, signal }: { subject: string; after: number; signal: AbortSignal },
) {
  for await (const message of follow(bus, subject, after, signal)) {
    yield message;
    // A label or a retry is logged after the end.
    if (endsItsRun(message)) return yield* scan(bus, subject, message.sequence);
  }
}

async function* framesOf(
  bus: Transport,
  messages: AsyncIterable<StoredMessage>,
): AsyncGenerator<string, void> {
  for await (const message of messages) {
    for (const entry of await openAll(bus, [message], LogEntry)) {
      const lines = entry.events
        .map(describeEvent)
        .map(([label, text]) => ({ label, text: excerpt(text, LINE_EXCERPT) }));
      yield `id: ${message.sequence}\ndata: ${JSON.stringify({ ...entry, lines } satisfies NarratedEntry)}\n\n`;
    }
  }
}

/** Ends when the bus is lost, so that the reader comes back and is told. */
async function* withHeartbeats(
  frames: AsyncGenerator<string, void>,
  bus: Transport,
): AsyncGenerator<string, void> {
  try {
    yield "retry: 1000\n\n";
    for (let next = frames.next(); bus.status === "connected"; ) {
      const arrived = new AbortController();
      const frame = await Promise.race([next, pause(HEARTBEAT_MS, arrived.signal)]).finally(() =>
        arrived.abort(),
      );
      if (frame?.done) return;
      yield frame ? frame.value : ":\n\n";
      if (frame) next = frames.next();
    }
  } finally {
    void frames.return().catch(() => undefined);
  }
}
