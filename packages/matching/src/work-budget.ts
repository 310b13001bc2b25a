import { withCommas } from "@tercet/base";

/** An input is too large, or too much work. Unlike a time limit, this comes at the same point on every machine. */
export class OverLimitError extends Error {
  override name = "OverLimitError";
}

const BASE_STEPS = 5_000_000;
const STEPS_PER_CHARACTER = 25;
const MAX_STEPS = 30_000_000;
const CHARACTERS_PER_STEP = 4;

/**
 * Counts the work of applying schemas and patterns. A step is about as much as testing one keyword, and keeps a few
 * bytes at most, so the count bounds both time and memory.
 */
export class WorkBudget {
  readonly #limit: number;
  #spent = 0;

  /** The allowance grows with the size of what is checked, so that a small value can never cost much. */
  constructor(charactersToCheck: number, maxSteps = MAX_STEPS) {
    this.#limit = Math.min(BASE_STEPS + STEPS_PER_CHARACTER * charactersToCheck, maxSteps);
  }

  static forValue(value: unknown): WorkBudget {
    return new WorkBudget(JSON.stringify(value).length);
  }

  get spent(): number {
    return this.#spent;
  }

  spend(steps: number): void {
    this.#spent += steps;
    if (this.#spent > this.#limit)
      throw new OverLimitError(`it takes more than the limit of ${withCommas(this.#limit)} steps of work`);
  }

  spendOnReading(text: string): void {
    this.spend(1 + text.length / CHARACTERS_PER_STEP);
  }
}
