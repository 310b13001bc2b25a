/** Machines' clocks drift apart by far less than a millisecond in this time. */
const READING_LASTS_MS = 30_000;
/** A reading that took longer than this is too inexact to keep, and is soon repeated. */
const EXACT_ENOUGH_MS = 250;
const RETRY_MS = 1_000;

/**
 * The time by the broker's clock, which stamps every stored message. All processes decide by it, so a machine whose own clock is
 * wrong makes nothing happen early or late. Between readings it runs on the monotonic timer, which nobody can set.
 */
export class BusClock {
  readonly #askBroker: () => Promise<number>;
  /** The broker's time and the machine's time at the last reading, each minus the monotonic timer. */
  #origins: { busMs: number; machineMs: number } | undefined;
  #readAgainAtMs = 0;
  #reading: Promise<void> | undefined;

  constructor(askBroker: () => Promise<number>) {
    this.#askBroker = askBroker;
  }

  /** In milliseconds since 1970. Before the first `sync` it is the machine's own time. */
  now(): number {
    return this.#origins ? Math.floor(this.#origins.busMs + performance.now()) : Date.now();
  }

  timestamp(): string {
    return new Date(this.now()).toISOString();
  }

  /** How far the machine's clock is ahead. */
  get skewMs(): number {
    return Date.now() - this.now();
  }

  /** Resolves once `now` can be trusted, which nearly always takes no request. Call it before each piece of work. */
  async sync(): Promise<void> {
    // The machine's clock has been set, or the machine has slept, during which the monotonic timer stands still.
    const hasJumped = Math.abs(machineOriginMs() - (this.#origins?.machineMs ?? -Infinity)) > EXACT_ENOUGH_MS;
    if (!hasJumped && performance.now() < this.#readAgainAtMs) return;
    this.#reading ??= this.#read().finally(() => {
      this.#reading = undefined;
    });
    if (hasJumped) await this.#reading;
    else this.#reading.catch(() => undefined);
  }

  async #read(): Promise<void> {
    const [askedAtMs, machineMs] = [performance.now(), machineOriginMs()];
    this.#readAgainAtMs = askedAtMs + RETRY_MS;
    const brokerMs = await this.#askBroker();
    const answeredAtMs = performance.now();
    // The broker read its clock at some moment between the question and the answer. The current estimate is kept if it
    // fits that interval. Otherwise the earliest time that fits is used, since acting late is safer than acting early.
    const [earliestMs, latestMs] = [brokerMs - answeredAtMs, brokerMs + 1 - askedAtMs];
    const believedMs = this.#origins?.busMs ?? machineMs;
    const busMs = believedMs >= earliestMs && believedMs <= latestMs ? believedMs : earliestMs;
    this.#origins = { busMs, machineMs };
    if (answeredAtMs - askedAtMs <= EXACT_ENOUGH_MS) this.#readAgainAtMs = answeredAtMs + READING_LASTS_MS;
  }
}

const machineOriginMs = () => Date.now() - performance.now();
