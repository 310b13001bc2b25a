import type { Logger } from "pino";

const STARTING = "starting";

/** Why a service cannot consume, part by part. It logs each change, and not each retry. */
export class Readiness {
  readonly #problems = new Map([["start", STARTING]]);
  readonly #log: Logger;
  #onFirstReady: (() => void) | undefined;

  constructor(log: Logger, onFirstReady: () => void) {
    this.#log = log;
    this.#onFirstReady = onFirstReady;
  }

  get problem(): string | undefined {
    return this.#problems.values().next().value;
  }

  expect(part: string): void {
    this.#problems.set(part, STARTING);
  }

  set(part: string, problem: string | undefined): void {
    if (problem === this.#problems.get(part)) return;
    if (problem !== undefined) {
      this.#problems.set(part, problem);
      this.#log.warn(`Not ready, and trying again: ${problem}`);
      return;
    }
    this.#problems.delete(part);
    if (this.#problems.size > 0) return;
    this.#log.info("ready");
    this.#onFirstReady?.();
    this.#onFirstReady = undefined;
  }
}
