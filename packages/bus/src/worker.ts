import { messageOf, type Service } from "@tercet/contracts";
import { bury } from "./dead-letters.ts";
import { ReplacedError } from "./journal.ts";
import { UnreadableError } from "./messages.ts";
import { pause } from "./pause.ts";
import type { Delivery, StoredMessage, Transport } from "./transport.ts";

export interface Worker {
  service: Service;
  queue: string;
  slots: number;
  /** Aborts when the process should take no more. */
  signal: AbortSignal;
  /** May run more than once for one message. Returning acknowledges it. */
  handle(message: StoredMessage): Promise<void>;
  warn(text: string): void;
}

const PULL_RETRY_MS = 500;
const MAX_REDELIVERY_DELAY_MS = 30_000;

/**
 * Works on a queue until the signal aborts and the messages in hand are settled. It pulls only as
 * many as it has free slots, because a message that waits in a buffer outlives its lease.
 */
export async function work(bus: Transport, worker: Worker): Promise<void> {
  const inHand = new Set<Promise<void>>();
  let onFreeSlot = () => {};
  while (!worker.signal.aborted) {
    if (inHand.size >= worker.slots) await new Promise<void>((resolve) => (onFreeSlot = resolve));
    try {
      for await (const delivery of bus.pull(worker.queue, worker.slots - inHand.size, worker.signal)) {
        const job = settle(bus, worker, delivery).then(() => {
          inHand.delete(job);
          onFreeSlot();
        });
        inHand.add(job);
      }
    } catch (error) {
      worker.warn(`Cannot pull from ${worker.queue}: ${messageOf(error)}`);
      await pause(PULL_RETRY_MS, worker.signal);
    }
  }
  await Promise.all(inHand);
}

/** The one place where a message's fate is decided. Never rejects. */
async function settle(bus: Transport, worker: Worker, delivery: Delivery): Promise<void> {
  const heartbeat = setInterval(() => delivery.extend(), delivery.lease_ms / 3);
  try {
    await worker.handle(delivery).catch(async (error: unknown) => {
      if (!(error instanceof UnreadableError)) throw error;
      worker.warn(`Dead letter from ${delivery.subject}: ${error.message}`);
      await bury(bus, delivery, { service: worker.service, reason: error.message });
    });
    delivery.acknowledge();
  } catch (error) {
    // The server would take a replaced worker's word on a lease that is now another's.
    if (error instanceof ReplacedError) return;
    if (worker.signal.aborted) return delivery.handBack(0);
    worker.warn(`Will try a message from ${delivery.subject} again: ${messageOf(error)}`);
    delivery.handBack(Math.min(100 * 2 ** delivery.deliveries, MAX_REDELIVERY_DELAY_MS));
  } finally {
    clearInterval(heartbeat);
  }
}
