import { streamOf } from "../subjects.ts";
import type { StoredMessage, Transport } from "../transport.ts";
import { scanAhead } from "./scan-ahead.ts";

export const BACKWARDS_PAGE = 64;

export async function* scanMessages(
  bus: Transport,
  subject: string,
  after = 0,
): AsyncIterable<StoredMessage> {
  for (let next = await bus.readNext(subject, after); next; next = await bus.readNext(subject, next.sequence))
    yield next;
}

export async function readMessages(bus: Transport, subject: string, after = 0): Promise<StoredMessage[]> {
  const messages: StoredMessage[] = [];
  for await (const message of scanAhead(bus, subject, after)) messages.push(message);
  return messages;
}

/** Every message of a subject's stream before a sequence, newest first. */
export async function* scanBackwards(
  bus: Transport,
  subject: string,
  before = Infinity,
): AsyncIterable<StoredMessage> {
  const state = await bus.readStreamState(subject);
  const first = Math.max(state.first_sequence, 1);
  for (let top = Math.min(state.last_sequence, before - 1); top >= first; top -= BACKWARDS_PAGE) {
    const page = Array.from({ length: Math.min(BACKWARDS_PAGE, top - first + 1) }, (_, index) => top - index);
    for (const message of await Promise.all(page.map((sequence) => bus.readAt(subject, sequence))))
      if (message && streamOf(message.subject) === streamOf(subject)) yield message;
  }
}

export async function readUpTo<T>(source: AsyncIterator<T>, count: number): Promise<T[]> {
  const taken: T[] = [];
  while (taken.length < count) {
    const next = await source.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}
