import type { StoredMessage, Transport } from "../transport.ts";

/** Most subjects hold fewer, and then no read is wasted. */
const READ_ONE_BY_ONE = 24;
const STRETCHES_AT_ONCE = 16;
const MESSAGES_PER_STRETCH = { aimed: 8, most: 16 };
/** How much of a subject's bodies one round aims to hold in memory. */
const ROUND_BYTES = 4 * 2 ** 20;

/**
 * Gives what `scanMessages` gives, for a caller that reads to the end. The server gives one message for each request, and a
 * request needs the sequence of the message before. So a long subject is read as several stretches of sequences at once.
 */
export async function* scanAhead(bus: Transport, subject: string, after = 0): AsyncIterable<StoredMessage> {
  let round = await readStretch(bus, subject, { after, until: Infinity, most: READ_ONE_BY_ONE });
  for (let start = (round.messages[0]?.sequence ?? 0) - 1; ; ) {
    const { messages, ending } = round;
    yield* messages;
    if (ending === "no_more") return;
    const last = messages.at(-1)?.sequence ?? start;
    round = await readRoundAfter(bus, subject, { messages, start, last });
    start = last;
  }
}

interface Stretch {
  messages: StoredMessage[];
  /** With `passed`, its last message is at or beyond the stretch's end, so nothing in the stretch can still be stored. */
  ending: "passed" | "full" | "no_more";
}

/** The round before shows how far apart the messages are, and how large. */
async function readRoundAfter(
  bus: Transport,
  subject: string,
  { messages: before, start, last }: { messages: StoredMessage[]; start: number; last: number },
): Promise<Stretch> {
  const width = Math.ceil((MESSAGES_PER_STRETCH.aimed * (last - start)) / before.length);
  const meanBytes = before.reduce((sum, { body }) => sum + body.length, 1) / before.length;
  const count = Math.min(Math.ceil(ROUND_BYTES / meanBytes / MESSAGES_PER_STRETCH.aimed), STRETCHES_AT_ONCE);
  const stretches = await Promise.all(
    Array.from({ length: count }, (_, index) => last + index * width).map((after) =>
      readStretch(bus, subject, { after, until: after + width, most: MESSAGES_PER_STRETCH.most }),
    ),
  );

  const messages: StoredMessage[] = [];
  for (const stretch of stretches) {
    const known = messages.at(-1)?.sequence ?? 0;
    messages.push(...stretch.messages.filter(({ sequence }) => sequence > known));
    // There may be unread messages between this stretch and the next.
    if (stretch.ending !== "passed") return { messages, ending: stretch.ending };
  }
  return { messages, ending: "passed" };
}

async function readStretch(
  bus: Transport,
  subject: string,
  { after, until, most }: { after: number; until: number; most: number },
): Promise<Stretch> {
  const messages: StoredMessage[] = [];
  while (messages.length < most) {
    const next = await bus.readNext(subject, messages.at(-1)?.sequence ?? after);
    if (!next) return { messages, ending: "no_more" };
    messages.push(next);
    if (next.sequence >= until) return { messages, ending: "passed" };
  }
  return { messages, ending: "full" };
}
