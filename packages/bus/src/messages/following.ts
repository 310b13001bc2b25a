import { ignoreBusError } from "../errors.ts";
import type { StoredMessage, Transport } from "../transport.ts";

const SHORTEST_POLL_MS = 5;
/** For a message that was published just before the listening began, and stored just after the first read. */
const OPENING_POLL_MS = 100;
const LONGEST_POLL_MS = 1_000;

/**
 * What is stored after a sequence, and then what arrives, until the signal aborts. It reads once for each publish that
 * it hears of, and polls besides, so it needs nothing on the server that a restart could lose.
 */
export async function* followMessages(
  bus: Transport,
  subject: string,
  after: number,
  signal: AbortSignal,
): AsyncIterable<StoredMessage> {
  let unread = 0;
  let wake = () => {};
  const onAbort = () => wake();
  const stopListening = bus.onPublish(subject, () => {
    unread++;
    wake();
  });
  signal.addEventListener("abort", onAbort);

  /** Resolves to whether the whole time passed with no news. */
  const waitForNews = (ms: number) =>
    new Promise<boolean>((resolve) => {
      const timer = setTimeout(resolve, ms, true);
      wake = () => {
        clearTimeout(timer);
        resolve(false);
      };
      if (signal.aborted) wake();
    });

  try {
    let [sequence, pollMs, misses] = [after, OPENING_POLL_MS, 0];
    // Hints can be lost, so their count is trusted only for a while after a read has found the end.
    let trustedUntil = 0;
    while (!signal.aborted && bus.status !== "closed") {
      const message = await bus
        .readNext(subject, sequence)
        .catch((error: unknown) => ignoreBusError(error) ?? null);
      if (message) {
        [sequence, unread, misses] = [message.sequence, Math.max(unread - 1, 0), 0];
        yield message;
        if (unread > 0 || Date.now() >= trustedUntil) continue;
      } else trustedUntil = message === null ? 0 : Date.now() + LONGEST_POLL_MS;
      // A message that was announced and cannot be read yet is either still being stored, or was refused by the
      // server.
      const soonMs = unread > 0 ? SHORTEST_POLL_MS * 2 ** misses++ : Infinity;
      if (soonMs > LONGEST_POLL_MS) [unread, misses] = [0, 0];
      if (await waitForNews(Math.min(soonMs, pollMs))) trustedUntil = 0;
      pollMs = Math.min(pollMs * 2, LONGEST_POLL_MS);
    }
  } finally {
    signal.removeEventListener("abort", onAbort);
    stopListening();
  }
}
