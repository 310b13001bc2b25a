import { millisecondsIn } from "@tercet/base";
import type { BusClock, JournalWriter } from "@tercet/bus";
import type { TaskLimits } from "@tercet/contracts";
import { findExhaustedBudget, remainingBudget, usageIn } from "@tercet/run";

/** The task may spend no more. Whether its run may is for the orchestrator to say. */
export class AllowanceSpentError extends Error {
  override name = "AllowanceSpentError";
}

export class AttemptTimeError extends Error {
  override name = "AttemptTimeError";
}

/** Keeps a task within its limits. It counts usage from the journal, so the count survives a worker's death. */
export class BudgetMeter {
  readonly #bounds: TaskLimits;
  readonly #journals: Record<"attempt" | "task", JournalWriter>;
  readonly #clock: BusClock;

  constructor(bounds: TaskLimits, journals: Record<"attempt" | "task", JournalWriter>, clock: BusClock) {
    this.#clock = clock;
    this.#bounds = bounds;
    this.#journals = journals;
  }

  /** Throws if no further call may start. Otherwise gives how many milliseconds it may take. */
  timeAllowedForNextCall(): number {
    const { allowance, time_left_ms, max_attempt_time, deadline } = this.#bounds;
    const attemptLeftMs =
      millisecondsIn(max_attempt_time) - usageIn(this.#journals.attempt.entries).working_time_ms;
    if (attemptLeftMs <= 0) {
      throw new AttemptTimeError(
        `The attempt reached its limit of ${max_attempt_time} (max_attempt_time) without an answer`,
      );
    }
    const usage = usageIn(this.#journals.task.entries);
    const runLeftMs = time_left_ms - usage.working_time_ms;
    const isLate = deadline !== undefined && this.#clock.now() >= Date.parse(deadline);
    if (isLate || runLeftMs <= 0 || findExhaustedBudget(remainingBudget(allowance, usage)))
      throw new AllowanceSpentError();
    return Math.min(attemptLeftMs, runLeftMs);
  }
}
