import { BusError } from "../transport.ts";
import { deniedSubject } from "./errors.ts";
import type { Link } from "./link.ts";

/**
 * After nats-server 2.9 has been killed, a consumer can stop handing out messages, though it has some and
 * workers are asking. A work queue keeps all that is unacknowledged, so making the consumer anew loses
 * nothing, and costs only some second deliveries.
 */
export class StallWatch {
  readonly #link: Link;
  /** Where each consumer stood when it last had work and gave none. */
  readonly #suspects = new Map<string, number>();

  constructor(link: Link) {
    this.#link = link;
  }

  /** After a pull that waited its whole time in vain. */
  check({ stream, consumer }: { stream: string; consumer: string }): Promise<void> {
    const { consumers } = this.#link.manager;
    return this.#link.ask(`check ${consumer}`, async () => {
      const { num_pending, delivered, config } = await consumers.info(stream, consumer);
      const earlier = this.#suspects.get(consumer);
      this.#suspects.delete(consumer);
      if (num_pending === 0) return;
      if (earlier !== delivered.stream_seq) return void this.#suspects.set(consumer, delivered.stream_seq);
      await consumers.delete(stream, consumer).catch((error: unknown) => {
        if (!deniedSubject(error)) throw error;
        throw new BusError(
          `nats-server 2.9 has stalled ${consumer}. Upgrade it, or delete that consumer and run: tercet migrate`,
        );
      });
      await consumers.add(stream, config);
    });
  }
}
