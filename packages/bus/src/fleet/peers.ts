import { sleep } from "@tercet/base";
import { Presence, type Service } from "@tercet/contracts";
import { ignoreUnreadable, openMessage } from "../messages/messages.ts";
import { scanMessages } from "../messages/reading.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";
import { PRESENCE_TTL_MS } from "./presence.ts";

/** How old the list may be. However much work there is, it costs a few reads a second at most. */
const FRESH_MS = 250;

/** The other copies of one service, as they last announced themselves. While a config is being replaced, they differ. */
export class Peers {
  readonly #bus: Transport;
  readonly #service: Service;
  readonly #worker: string;
  readonly #known = new Map<string, { presence: Presence; stored_at_ms: number }>();
  #cursor = 0;
  #latestRead: { atMs: number; done: Promise<void> } | undefined;
  #failedAtMs = -Infinity;

  constructor({ bus, worker }: { bus: Transport; worker: string }, service: Service) {
    this.#bus = bus;
    this.#service = service;
    this.#worker = worker;
  }

  async list(): Promise<Presence[]> {
    const atMs = performance.now();
    if (!this.#latestRead || atMs - this.#latestRead.atMs > FRESH_MS)
      this.#latestRead = { atMs, done: this.#readNew() };
    await this.#latestRead.done;
    // Nobody could announce while the bus was down, so for a while after an outage silence means nothing.
    const cutoffMs = this.#bus.clock.now() - PRESENCE_TTL_MS;
    for (const [worker, { presence, stored_at_ms }] of this.#known)
      if (presence.leaving || Math.max(stored_at_ms, this.#failedAtMs) < cutoffMs) this.#known.delete(worker);
    return [...this.#known.values()].map(({ presence }) => presence);
  }

  /** To be called as often as copies announce. It notices outages, and a stream that has been made anew. */
  async reread(): Promise<void> {
    this.#cursor = 0;
    this.#latestRead = undefined;
    await this.list();
  }

  /**
   * Called after this copy has announced itself. Resolves once every copy with another config has had time to see the
   * announcement.
   */
  async waitToBeKnown(configHash: string | undefined, signal: AbortSignal): Promise<void> {
    if ((await this.list()).some(({ config_hash }) => config_hash !== configHash))
      await sleep(FRESH_MS, signal);
  }

  async #readNew(): Promise<void> {
    const bus = this.#bus;
    try {
      for await (const message of scanMessages(bus, subjects.presence(this.#service, "*"), this.#cursor)) {
        const { subject, stored_at_ms, sequence } = message;
        const presence = await openMessage(bus, message, Presence).catch(ignoreUnreadable);
        this.#cursor = sequence;
        if (presence?.worker === this.#worker) continue;
        if (presence && subject === subjects.presence(presence.service, presence.worker))
          this.#known.set(presence.worker, { presence, stored_at_ms });
      }
    } catch (error) {
      this.#failedAtMs = bus.clock.now();
      this.#latestRead = undefined;
      throw error;
    }
  }
}
