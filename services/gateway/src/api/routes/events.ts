import { check, excerpt } from "@tercet/base";
import {
  endsItsRun,
  followMessages,
  openMessages,
  type StoredMessage,
  scanAhead,
  scanMessages,
  subjects,
  type Transport,
} from "@tercet/bus";
import { requireRunExists } from "@tercet/client/internal";
import { LogEntry } from "@tercet/contracts";
import { describeEvent, mayAccess, ownershipOf, type Principal } from "@tercet/run";
import * as z from "zod";
import { orBadRequest } from "../../http-errors.ts";
import { defineRoute } from "../define-route.ts";
import { createEventStreamResponse, type ServerSentEvent } from "../event-stream.ts";
import { referenceTo } from "../named-schemas.ts";
import { Cursor, RunPath } from "../parameters.ts";
import { DescribedLogEntry } from "../schemas.ts";

const MAX_LINE_LENGTH = 1_000;

export const followRunRoute = defineRoute(
  "read",
  {
    operationId: "followRun",
    method: "get",
    path: "/runs/{run_id}/events",
    summary: "Follow a run's log, from its start until the run ends",
    request: {
      params: RunPath,
      headers: z.object({
        "Last-Event-ID": z
          .string()
          .optional()
          .describe("Go on after this entry. Once there is no more to come, the status is 204."),
      }),
    },
    responses: {
      200: {
        description: "One event for each entry of the log.",
        content: { "text/event-stream": { schema: referenceTo(DescribedLogEntry) } },
      },
    },
  },
  async (context) => {
    const { run_id } = context.req.valid("param");
    const lastEventId = context.req.valid("header")["Last-Event-ID"] || "0";
    const after = orBadRequest(check(Cursor, lastEventId, ["Last-Event-ID"]), "A header");
    const { bus } = context.var.deps.requireCache();
    await requireRunExists(bus, run_id);
    const subject = subjects.events(run_id);
    const hasSeenEnding = await scanForEndingUpTo(bus, subject, after);
    // A browser's EventSource reconnects whenever a stream ends. The status 204 tells it to stop.
    if (hasSeenEnding && !(await bus.readNext(subject, after))) return new Response(null, { status: 204 });

    return createEventStreamResponse(bus, context.var.deps, (signal) => {
      const messages = hasSeenEnding
        ? scanMessages(bus, subject, after)
        : followUntilRunEnds(bus, { subject, after, signal });
      return readEvents(bus, messages, context.var.caller);
    });
  },
);

/** Resolves to whether the run ended at or before this sequence number of its log. */
async function scanForEndingUpTo(bus: Transport, subject: string, sequence: number): Promise<boolean> {
  if (sequence === 0) return false;
  const latest = await bus.readAt(subject, sequence);
  if (latest?.subject === subject && endsItsRun(latest)) return true;
  for await (const message of scanAhead(bus, subject)) {
    if (message.sequence > sequence) break;
    if (endsItsRun(message)) return true;
  }
  return false;
}

async function* followUntilRunEnds(
  bus: Transport,
  { subject, after, signal }: { subject: string; after: number; signal: AbortSignal },
) {
  for await (const message of followMessages(bus, subject, after, signal)) {
    yield message;
    // A label or a retry is logged after the run's ending, so the log may already hold later entries.
    if (endsItsRun(message)) return yield* scanMessages(bus, subject, message.sequence);
  }
}

async function* readEvents(
  bus: Transport,
  messages: AsyncIterable<StoredMessage>,
  caller: Principal,
): AsyncGenerator<ServerSentEvent, void> {
  for await (const message of messages) {
    for (const entry of await openMessages(bus, [message], LogEntry)) {
      // While the caller's goal was queued, another's run may have taken its id.
      if (
        entry.events.some((event) => event.type === "run_started" && !mayAccess(caller, ownershipOf(event)))
      )
        return;
      const lines = entry.events
        .map(describeEvent)
        .map(([label, text]) => ({ label, text: excerpt(text, MAX_LINE_LENGTH) }));
      yield { id: message.sequence, data: { ...entry, lines } satisfies DescribedLogEntry };
    }
  }
}
