import { messageOf, sleep } from "@tercet/base";
import type { Service } from "@tercet/contracts";
import { BusError, UnreadableError } from "../errors.ts";
import { isServerReply, NewerFormatError } from "../messages/messages.ts";
import { TaskTakenOverError } from "../records/journal.ts";
import { streamOf } from "../subjects.ts";
import type { Delivery, QueueSource, StoredMessage, Transport } from "../transport.ts";
import { storeDeadLetter } from "./dead-letters.ts";

/** A queued message, as a handler sees it. */
export interface QueuedMessage extends StoredMessage {
  deliveries: number;
  /** Whether the message was pulled more than a lease ago, as happens when the worker's process was frozen. */
  mayHaveLostLease(): boolean;
}

export interface Handler {
  /** May run more than once for one message. Returning acknowledges it. */
  handle(message: QueuedMessage): Promise<void>;
  /** Tells whoever waits for a message that it has become a dead letter. */
  onDeadLetter?(message: QueuedMessage, reason: string): Promise<unknown>;
  /** How many messages the handler may have at once, if it shares out its slots itself. */
  capacity?: number;
}

export interface QueueWorker extends Handler {
  service: Service;
  queue: string;
  /** For messages from outside the bus. They may have any subject and any body. */
  source?: QueueSource;
  slots: number;
  /** Aborts when the process should take no more. */
  signal: AbortSignal;
  warn(text: string): void;
  /** Told why the queue cannot be consumed, or `undefined` once it can. */
  onHealth(problem: string | undefined): void;
}

/** Something outside Tercet is in the way. The message comes back after the delay, however often that takes. */
export class RetryLaterError extends Error {
  override name = "RetryLaterError";
  readonly delayMs: number;

  constructor(message: string, delayMs: number) {
    super(message);
    this.delayMs = delayMs;
  }
}

/** Nothing has failed, and the message only has to wait. This may happen often, so it is logged only once. */
export class NotYetError extends RetryLaterError {
  override name = "NotYetError";
}

/**
 * Nothing has failed, but another copy of the service is better placed to handle the message, or this copy will be
 * shortly.
 */
export class LeaveForPeerError extends NotYetError {
  override name = "LeaveForPeerError";

  constructor(reason: string, { sequence, deliveries }: QueuedMessage) {
    // The server deals messages out in turn. With equal delays, each could come back to the same copy every time.
    super(reason, Math.min(50 * deliveries, 1_000) + ((37 * sequence * deliveries) % 50));
  }
}

/** The worker has no free slot for the task. That is what a busy deployment looks like, so it is not logged. */
export class WaitingForSlotError extends NotYetError {
  override name = "WaitingForSlotError";

  constructor(delayMs: number) {
    super("it waits for a slot", delayMs);
  }
}

/** A message that is being handled. Its delivery is replaced if the server delivers the message again. */
interface Job {
  delivery: Delivery;
  askedAtMs: number;
  /** Records a failure that may be the message's own fault, and says whether this worker has seen one before. */
  isRepeatedFailure(): boolean;
  done?: Promise<void>;
}

const PULL_RETRY_MS = 250;
const LONGEST_REDELIVERY_DELAY_MS = 5_000;
const TRIES_BEFORE_DEAD_LETTER = 5;
const REMEMBERED_FAILURES = 10_000;

/**
 * Handles a queue's messages until the signal aborts and the running handlers have finished. It pulls only as many
 * messages as it has room for, because a message that waits in a buffer outlives its lease.
 */
export async function consumeQueue(bus: Transport, worker: QueueWorker): Promise<void> {
  const { queue, slots, capacity = slots, signal, source = bus } = worker;
  const jobs = new Map<string, Job>();
  const failed = new Set<string>();
  let onFreeSlot = () => {};

  function startJob(delivery: Delivery, askedAtMs: number): void {
    const key = `${delivery.sequence} ${delivery.stored_at_ms}`;
    const running = jobs.get(key);
    if (running) {
      // After an outage the lease has run out, though this worker never stopped.
      running.delivery = delivery;
    } else if (signal.aborted) {
      delivery.handBack(0);
    } else {
      const isRepeatedFailure = () => {
        if (failed.has(key)) return true;
        if (failed.size >= REMEMBERED_FAILURES) failed.clear();
        failed.add(key);
        return false;
      };
      const job: Job = { delivery, askedAtMs, isRepeatedFailure };
      jobs.set(key, job);
      job.done = acknowledgeOrRetry(bus, worker, job).then(() => {
        jobs.delete(key);
        onFreeSlot();
      });
    }
  }

  while (!signal.aborted) {
    if (jobs.size >= capacity) await new Promise<void>((resolve) => (onFreeSlot = resolve));
    try {
      await source.prepare(queue);
      worker.onHealth(undefined);
      const askedAtMs = Date.now();
      for await (const delivery of source.pull(queue, Math.min(slots, capacity - jobs.size), signal))
        startJob(delivery, askedAtMs);
    } catch (error) {
      worker.onHealth(messageOf(error));
      await sleep(PULL_RETRY_MS, signal);
    }
  }
  await Promise.all([...jobs.values()].map(({ done }) => done));
}

/** The one place where a message's fate is decided. Never rejects. */
async function acknowledgeOrRetry(bus: Transport, worker: QueueWorker, job: Job): Promise<void> {
  // A client can name a queue as the reply subject of a request. The server then stores its reply there, or a message
  // from another stream.
  const isStray = streamOf(job.delivery.subject) !== streamOf(worker.queue) || isServerReply(job.delivery);
  if (isStray && !worker.source) {
    worker.warn(`Dropped a message in ${worker.queue} that nobody published there`);
    return job.delivery.acknowledge();
  }
  const message = {
    ...job.delivery,
    mayHaveLostLease: () => Date.now() - job.askedAtMs > job.delivery.lease_ms,
  };
  const heartbeat = setInterval(() => job.delivery.extend(), message.lease_ms / 3);
  try {
    await bus.clock.sync();
    await worker.handle(message).catch(async (error: unknown) => {
      if (worker.signal.aborted || !shouldDeadLetter(error, job)) throw error;
      worker.warn(`Dead letter from ${message.subject}: ${messageOf(error)}`);
      await storeDeadLetter(bus, message, { service: worker.service, reason: messageOf(error) });
      await worker.onDeadLetter?.(message, messageOf(error)).catch((failure: unknown) => {
        if (failure instanceof BusError) throw failure;
      });
    });
    job.delivery.acknowledge();
  } catch (error) {
    // The message is left alone, because the server would accept this worker's ack or nak even though another worker
    // now has the lease.
    if (error instanceof TaskTakenOverError) return worker.warn(`${error.message}, from ${message.subject}`);
    if (worker.signal.aborted) return job.delivery.handBack(0);
    if (!(error instanceof NotYetError))
      worker.warn(`Will try a message from ${message.subject} again: ${messageOf(error)}`);
    else if (message.deliveries === 1 && !(error instanceof WaitingForSlotError))
      worker.warn(`Put a message from ${message.subject} back in its queue: ${error.message}`);
    const usualDelayMs = Math.min(100 * 2 ** message.deliveries, LONGEST_REDELIVERY_DELAY_MS);
    job.delivery.handBack(error instanceof RetryLaterError ? error.delayMs : usualDelayMs);
  } finally {
    clearInterval(heartbeat);
  }
}

/** An outage, a takeover or an old version is no fault of the message, however long it lasts. */
function shouldDeadLetter(error: unknown, { delivery, isRepeatedFailure }: Job): boolean {
  if (error instanceof UnreadableError) return true;
  const isTemporary = [BusError, TaskTakenOverError, NewerFormatError, RetryLaterError].some(
    (kind) => error instanceof kind,
  );
  // Waiting for a slot adds deliveries too, so their number alone does not show that the message has been tried again.
  return !isTemporary && isRepeatedFailure() && delivery.deliveries >= TRIES_BEFORE_DEAD_LETTER;
}
