import { streamOf } from "./subjects.ts";
import { BusError, ForbiddenError, type StoredMessage, type Transport } from "./transport.ts";

const BACKWARDS_PAGE = 64;

export async function* scan(bus: Transport, subject: string, after = 0): AsyncIterable<StoredMessage> {
  for (let next = await bus.next(subject, after); next; next = await bus.next(subject, next.sequence))
    yield next;
}

export async function read(bus: Transport, subject: string, after = 0): Promise<StoredMessage[]> {
  const messages: StoredMessage[] = [];
  for await (const message of scan(bus, subject, after)) messages.push(message);
  return messages;
}

/** Every message of a subject's stream before a sequence, newest first. */
export async function* scanBackwards(
  bus: Transport,
  subject: string,
  before = Infinity,
): AsyncIterable<StoredMessage> {
  const state = await bus.stateOf(subject);
  const first = Math.max(state.first_sequence, 1);
  for (let top = Math.min(state.last_sequence, before - 1); top >= first; top -= BACKWARDS_PAGE) {
    const page = Array.from({ length: Math.min(BACKWARDS_PAGE, top - first + 1) }, (_, index) => top - index);
    for (const message of await Promise.all(page.map((sequence) => bus.at(subject, sequence))))
      if (message && streamOf(message.subject) === streamOf(subject)) yield message;
  }
}

/**
 * The same for the messages that a filter matches. The server searches only forwards, so this reads one window
 * after another, wider where matches are few and narrower where they are many.
 */
export async function* searchBackwards(
  bus: Transport,
  filter: string,
  before = Infinity,
): AsyncIterable<StoredMessage> {
  const state = await bus.stateOf(filter);
  let width = BACKWARDS_PAGE;
  for (let top = Math.min(state.last_sequence, before - 1); top >= Math.max(state.first_sequence, 1); ) {
    const floor = Math.max(top - width, 0);
    const found: StoredMessage[] = [];
    for await (const message of scan(bus, filter, floor))
      if (message.sequence > top || found.push(message) > BACKWARDS_PAGE) break;
    if (found.length > BACKWARDS_PAGE) {
      // No wider than the stretch in which that many were found.
      width = Math.min(Math.ceil(width / 2), (found.at(-1)?.sequence ?? top) - floor);
      continue;
    }
    yield* found.reverse();
    top = floor;
    if (found.length < BACKWARDS_PAGE / 2) width *= 2;
  }
}

export async function take<T>(source: AsyncIterator<T>, count: number): Promise<T[]> {
  const taken: T[] = [];
  while (taken.length < count) {
    const next = await source.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

export function ignoreBusError(error: unknown): undefined {
  if (error instanceof BusError && !(error instanceof ForbiddenError)) return undefined;
  throw error;
}
