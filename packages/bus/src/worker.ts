import { messageOf, type Service } from "@tercet/contracts";
import { bury } from "./dead-letters.ts";
import { ReplacedError } from "./journal.ts";
import { isServerReply, NewerFormatError } from "./messages.ts";
import { streamOf } from "./subjects.ts";
import { pause } from "./timing.ts";
import { BusError, type Delivery, type StoredMessage, type Transport, UnreadableError } from "./transport.ts";

/** A queued message, as a handler sees it. */
export interface QueuedMessage extends StoredMessage {
  deliveries: number;
  /** Whether it was asked for more than a lease ago, as it was by a worker that has been frozen since. */
  mayHaveLapsed(): boolean;
}

export interface Handler {
  /** May run more than once for one message. Returning acknowledges it. */
  handle(message: QueuedMessage): Promise<void>;
  /** Tells whoever waits for a message that it has become a dead letter. */
  onBurial?(message: QueuedMessage, reason: string): Promise<unknown>;
}

export interface Worker extends Handler {
  service: Service;
  queue: string;
  slots: number;
  /** Aborts when the process should take no more. */
  signal: AbortSignal;
  warn(text: string): void;
  /** Told why the queue cannot be consumed, or `undefined` once it can. */
  onHealth(problem: string | undefined): void;
}

/** Something outside Tercet is in the way. The message comes back after the delay, however often that takes. */
export class NotNowError extends Error {
  override name = "NotNowError";
  readonly delayMs: number;

  constructor(message: string, delayMs: number) {
    super(message);
    this.delayMs = delayMs;
  }
}

/** Nothing has failed: the message is better done by another copy, or a little later. This may happen often, so it is logged once. */
export class PutBackError extends NotNowError {
  override name = "PutBackError";

  constructor(reason: string, { sequence, deliveries }: QueuedMessage) {
    // The server deals messages out in turn. With equal delays, each could come back to the same copy every time.
    super(reason, Math.min(50 * deliveries, 1_000) + ((37 * sequence * deliveries) % 50));
  }
}

/** A message in hand. Its delivery is replaced if the server hands the message over again. */
interface Job {
  delivery: Delivery;
  askedAtMs: number;
  done?: Promise<void>;
}

const PULL_RETRY_MS = 250;
const LONGEST_REDELIVERY_DELAY_MS = 5_000;
const TRIES_BEFORE_BURIAL = 5;

/**
 * Works on a queue until the signal aborts and the messages in hand are settled. It pulls only as
 * many as it has free slots, because a message that waits in a buffer outlives its lease.
 */
export async function work(bus: Transport, worker: Worker): Promise<void> {
  const { queue, slots, signal } = worker;
  const inHand = new Map<string, Job>();
  let onFreeSlot = () => {};

  function take(delivery: Delivery, askedAtMs: number): void {
    const key = `${delivery.sequence} ${delivery.stored_at_ms}`;
    const held = inHand.get(key);
    if (held) {
      // After an outage the lease has run out, though this worker never stopped.
      held.delivery = delivery;
    } else if (signal.aborted) {
      delivery.handBack(0);
    } else {
      const job: Job = { delivery, askedAtMs };
      inHand.set(key, job);
      job.done = settle(bus, worker, job).then(() => {
        inHand.delete(key);
        onFreeSlot();
      });
    }
  }

  while (!signal.aborted) {
    if (inHand.size >= slots) await new Promise<void>((resolve) => (onFreeSlot = resolve));
    try {
      await bus.prepare(queue);
      worker.onHealth(undefined);
      const askedAtMs = Date.now();
      for await (const delivery of bus.pull(queue, slots - inHand.size, signal)) take(delivery, askedAtMs);
    } catch (error) {
      worker.onHealth(messageOf(error));
      await pause(PULL_RETRY_MS, signal);
    }
  }
  await Promise.all([...inHand.values()].map(({ done }) => done));
}

/** The one place where a message's fate is decided. Never rejects. */
async function settle(bus: Transport, worker: Worker, job: Job): Promise<void> {
  // The server can be made to store its own replies, and messages of other streams, in a queue.
  if (streamOf(job.delivery.subject) !== streamOf(worker.queue) || isServerReply(job.delivery)) {
    worker.warn(`Dropped a message in ${worker.queue} that nobody published there`);
    return job.delivery.acknowledge();
  }
  const message = {
    ...job.delivery,
    mayHaveLapsed: () => Date.now() - job.askedAtMs > job.delivery.lease_ms,
  };
  const heartbeat = setInterval(() => job.delivery.extend(), message.lease_ms / 3);
  try {
    await bus.clock.sync();
    await worker.handle(message).catch(async (error: unknown) => {
      if (worker.signal.aborted || !isHopeless(error, message)) throw error;
      worker.warn(`Dead letter from ${message.subject}: ${messageOf(error)}`);
      await bury(bus, message, { service: worker.service, reason: messageOf(error) });
      await worker.onBurial?.(message, messageOf(error)).catch((failure: unknown) => {
        if (failure instanceof BusError) throw failure;
      });
    });
    job.delivery.acknowledge();
  } catch (error) {
    // The server would take a replaced worker's word on a lease that is now another's.
    if (error instanceof ReplacedError) return worker.warn(`${error.message}, from ${message.subject}`);
    if (worker.signal.aborted) return job.delivery.handBack(0);
    if (!(error instanceof PutBackError))
      worker.warn(`Will try a message from ${message.subject} again: ${messageOf(error)}`);
    else if (message.deliveries === 1)
      worker.warn(`Put a message from ${message.subject} back in its queue: ${error.message}`);
    const usualDelayMs = Math.min(100 * 2 ** message.deliveries, LONGEST_REDELIVERY_DELAY_MS);
    job.delivery.handBack(error instanceof NotNowError ? error.delayMs : usualDelayMs);
  } finally {
    clearInterval(heartbeat);
  }
}

/** An outage, a takeover or an old version is no fault of the message, however long it lasts. */
function isHopeless(error: unknown, { deliveries }: QueuedMessage): boolean {
  if (error instanceof UnreadableError) return true;
  const passing = [BusError, ReplacedError, NewerFormatError, NotNowError].some(
    (kind) => error instanceof kind,
  );
  return !passing && deliveries >= TRIES_BEFORE_BURIAL;
}
