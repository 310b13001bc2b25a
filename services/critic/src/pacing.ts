import { PutBackError, type QueuedMessage, type Stops } from "@tercet/bus";

/** Some ten milliseconds of work. */
const COSTLY_STEPS = 200_000;
const REST_PER_MS_OF_WORK = 4;
/** About as long as a task takes from its claim to its check, after which the next rest is known. */
const BETWEEN_TURNS_MS = 50;
const LONGEST_DELAY_MS = 5_000;
const FORGOTTEN_AFTER_MS = 2 * LONGEST_DELAY_MS;

interface PacedTask {
  run_id: string;
}

/** A run whose latest check was costly. All times are on `performance.now()`. */
interface CostlyRun {
  restsUntil: number;
  lastSeenAt: number;
}

class RestingError extends PutBackError {
  override name = "RestingError";
  override readonly delayMs: number;

  constructor(message: QueuedMessage, restLeftMs: number) {
    super("its run's checks are costly, and this critic rests from those", message);
    this.delayMs = Math.ceil(Math.min(Math.max(restLeftMs, BETWEEN_TURNS_MS), LONGEST_DELAY_MS));
  }
}

/**
 * One check is bounded, but it holds up the whole process, and batches can ask for thousands. So after a costly check
 * the critic rests from costly ones. Their tasks wait in the queue, where they fill no slot and another critic may take
 * them. This changes when a verdict is given, and never which.
 */
export class Pacer {
  #restsUntil = 0;
  #nextTurnAt = 0;
  readonly #costlyRuns = new Map<string, CostlyRun>();
  readonly #admitted = new WeakMap<PacedTask, { message: QueuedMessage; hasTurn: boolean }>();

  /** Before the claim. Throws if the task's run is known to be costly, and it is not its turn. */
  async admit(task: PacedTask, message: QueuedMessage, stops: Pick<Stops, "check">): Promise<void> {
    const now = performance.now();
    const run = this.#costlyRuns.get(task.run_id);
    const restLeftMs = Math.max(this.#restLeftMs(task), this.#nextTurnAt - now);
    const hasTurn = run !== undefined && restLeftMs <= 0;
    if (hasTurn) this.#nextTurnAt = now + BETWEEN_TURNS_MS;
    if (run) run.lastSeenAt = now;
    // A stopped run's task ends before any check, and its run waits for that.
    if (run && !hasTurn && !(await stops.check(task.run_id))) throw new RestingError(message, restLeftMs);
    this.#admitted.set(task, { message, hasTurn });
  }

  /**
   * Only trying a check shows whether it is costly. So during a rest it gets few steps, and if those are not enough,
   * what it found is dropped and this throws.
   */
  check<Outcome extends { steps: number }>(task: PacedTask, check: (mostSteps?: number) => Outcome): Outcome {
    const { message, hasTurn } = this.#admitted.get(task) ?? {};
    const isOnTrial = message !== undefined && !hasTurn && this.#restLeftMs(task) > 0;
    if (isOnTrial && this.#costlyRuns.has(task.run_id))
      throw new RestingError(message, this.#restLeftMs(task));

    const started = performance.now();
    const outcome = check(isOnTrial ? COSTLY_STEPS : undefined);
    if (outcome.steps <= COSTLY_STEPS) {
      this.#costlyRuns.delete(task.run_id);
      return outcome;
    }
    this.#restAfter(task, started);
    if (isOnTrial) throw new RestingError(message, this.#restLeftMs(task));
    return outcome;
  }

  #restLeftMs({ run_id }: PacedTask): number {
    return Math.max(this.#restsUntil, this.#costlyRuns.get(run_id)?.restsUntil ?? 0) - performance.now();
  }

  #restAfter({ run_id }: PacedTask, started: number): void {
    const now = performance.now();
    for (const [runId, { lastSeenAt }] of this.#costlyRuns)
      if (runId === run_id || now - lastSeenAt > FORGOTTEN_AFTER_MS) this.#costlyRuns.delete(runId);
    const workMs = now - started;
    const restMs = workMs * REST_PER_MS_OF_WORK;
    this.#restsUntil = Math.max(this.#restsUntil, started) + workMs + restMs;
    // The run itself also sits out a turn as long as its own for each of the others, so that none is starved.
    const restsUntil = now + restMs + this.#costlyRuns.size * (workMs + restMs);
    this.#costlyRuns.set(run_id, { restsUntil, lastSeenAt: now });
  }
}
