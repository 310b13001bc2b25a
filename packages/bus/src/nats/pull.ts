import { createInbox, type Msg, nanos } from "nats";
import { BusError } from "../errors.ts";
import type { NatsLink } from "./link.ts";

/**
 * The expiry is short because a request that was lost with a cluster's leader is noticed only when it should have
 * expired.
 */
const EXPIRY_MS = 2_000;
const LATE_MS = 1_000;
const STATUS = { noMessages: 404, expired: 408 };

/**
 * Asks for one batch of messages. The client's own `fetch` unsubscribes when it is stopped, which drops the messages
 * that are on their way, and those then wait out their leases. When stopped just after a publish, `fetch` stranded 200
 * messages of 200. This function drains its subscription, and stranded none.
 */
export async function* pullBatch(
  link: NatsLink,
  { stream, consumer, count }: { stream: string; consumer: string; count: number },
  signal: AbortSignal,
): AsyncIterable<Msg> {
  const { connection } = link;
  if (link.status !== "connected") throw new BusError("NATS cannot be reached");
  const inbox = createInbox();
  const replies = connection.subscribe(inbox, { max: count });
  let problem: string | undefined;
  const drain = () =>
    void (replies.isDraining() || replies.isClosed() || replies.drain().catch(() => undefined));
  const late = setTimeout(() => {
    problem = "the server did not answer";
    drain();
  }, EXPIRY_MS + LATE_MS);
  const stopListening = link.onLoss(() => {
    problem = "NATS cannot be reached";
    replies.unsubscribe();
  });
  signal.addEventListener("abort", drain);

  try {
    const request = JSON.stringify({ batch: count, expires: nanos(EXPIRY_MS) });
    connection.publish(`${link.apiPrefix}.CONSUMER.MSG.NEXT.${stream}.${consumer}`, request, {
      reply: inbox,
    });
    for await (const reply of replies) {
      if (reply.subject === inbox) {
        problem = problemIn(reply);
        break;
      }
      yield reply;
    }
  } finally {
    clearTimeout(late);
    stopListening();
    signal.removeEventListener("abort", drain);
  }
  if (problem) throw new BusError(`Could not pull from ${consumer}: ${problem}`);
}

function problemIn({ headers }: Msg): string | undefined {
  if (Object.values(STATUS).includes(headers?.code ?? 0)) return undefined;
  return headers?.description || "the consumer is missing";
}
