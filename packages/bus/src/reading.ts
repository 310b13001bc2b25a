import { pause } from "./pause.ts";
import { streamOf } from "./subjects.ts";
import { BusError, ForbiddenError, type StoredMessage, type Transport } from "./transport.ts";

const BACKWARDS_PAGE = 64;
const FIRST_POLL_MS = 5;
const LONGEST_POLL_MS = 1_000;

export async function* scan(bus: Transport, subject: string, after = 0): AsyncIterable<StoredMessage> {
  for (let next = await bus.next(subject, after); next; next = await bus.next(subject, next.sequence))
    yield next;
}

export async function read(bus: Transport, subject: string, after = 0): Promise<StoredMessage[]> {
  const messages: StoredMessage[] = [];
  for await (const message of scan(bus, subject, after)) messages.push(message);
  return messages;
}

/** Every message of a subject's stream, newest first. */
export async function* scanBackwards(bus: Transport, subject: string): AsyncIterable<StoredMessage> {
  const state = await bus.stateOf(subject);
  const first = Math.max(state.first_sequence, 1);
  for (let top = state.last_sequence; top >= first; top -= BACKWARDS_PAGE) {
    const page = Array.from({ length: Math.min(BACKWARDS_PAGE, top - first + 1) }, (_, index) => top - index);
    for (const message of await Promise.all(page.map((sequence) => bus.at(subject, sequence))))
      if (message && streamOf(message.subject) === streamOf(subject)) yield message;
  }
}

/**
 * What is stored after a sequence, and then what arrives, until the signal aborts. It reads when it
 * hears of a publish and polls besides, so it needs nothing on the server that a restart could lose.
 */
export async function* follow(bus: Transport, subject: string, after: number, signal: AbortSignal) {
  let news = new AbortController();
  const hint = () => news.abort();
  const stopListening = bus.onPublish(subject, hint);
  signal.addEventListener("abort", hint);
  try {
    for (let sequence = after, pollMs = FIRST_POLL_MS; !signal.aborted && bus.status !== "closed"; ) {
      news = new AbortController();
      const message = await bus.next(subject, sequence).catch(ignoreBusError);
      if (message) {
        sequence = message.sequence;
        yield message;
        continue;
      }
      await pause(pollMs, news.signal);
      // A hint can arrive before its message is stored.
      pollMs = news.signal.aborted ? FIRST_POLL_MS : Math.min(pollMs * 2, LONGEST_POLL_MS);
    }
  } finally {
    signal.removeEventListener("abort", hint);
    stopListening();
  }
}

export function ignoreBusError(error: unknown): undefined {
  if (error instanceof BusError && !(error instanceof ForbiddenError)) return undefined;
  throw error;
}
