import { LeaveForPeerError, type QueuedMessage, type StopWatcher } from "@tercet/bus";

/** A check that takes more steps than this is costly. This many steps take about ten milliseconds. */
const COSTLY_STEPS = 200_000;
const REST_PER_MS_OF_WORK = 4;
/**
 * This is about the time from claiming a task to checking it. The length of the next rest is known only after
 * the check.
 */
const BETWEEN_TURNS_MS = 50;
const LONGEST_DELAY_MS = 5_000;
const FORGOTTEN_AFTER_MS = 2 * LONGEST_DELAY_MS;

interface PacedTask {
  run_id: string;
}

/** A run whose latest check was costly. All times are readings of `performance.now()`. */
interface CostlyRun {
  restsUntil: number;
  lastSeenAt: number;
}

class CostlyCheckDeferredError extends LeaveForPeerError {
  override name = "CostlyCheckDeferredError";
  override readonly delayMs: number;

  constructor(message: QueuedMessage, restLeftMs: number) {
    super("its run's checks are costly, and this critic rests from those", message);
    this.delayMs = Math.ceil(Math.min(Math.max(restLeftMs, BETWEEN_TURNS_MS), LONGEST_DELAY_MS));
  }
}

/**
 * Keeps costly checks from taking all of the critic's time. A single check is bounded, but it blocks the
 * whole process, and a batch can ask for thousands. So after a costly check the critic rests: for a while it
 * does only cheap checks. Tasks with costly checks wait in the queue, where they fill no slot and another
 * critic may take them. Pacing changes when a verdict is given, and never what the verdict is.
 */
export class CheckPacer {
  #restsUntil = 0;
  #nextTurnAt = 0;
  readonly #costlyRuns = new Map<string, CostlyRun>();
  readonly #admittedTasks = new WeakMap<PacedTask, { message: QueuedMessage; hasTurn: boolean }>();

  /**
   * Runs before a task is claimed. Throws to put the task back if its run is known to be costly and it is not
   * that run's turn.
   */
  async admit(
    task: PacedTask,
    message: QueuedMessage,
    stops: Pick<StopWatcher, "probeStopped">,
  ): Promise<void> {
    const now = performance.now();
    const costlyRun = this.#costlyRuns.get(task.run_id);
    const restLeftMs = Math.max(this.#restLeftMs(task), this.#nextTurnAt - now);
    const hasTurn = costlyRun !== undefined && restLeftMs <= 0;
    if (hasTurn) this.#nextTurnAt = now + BETWEEN_TURNS_MS;
    if (costlyRun) costlyRun.lastSeenAt = now;
    // A stopped run's task is let through, because it ends before any check and its run is waiting for it to
    // end.
    if (costlyRun && !hasTurn && !(await stops.probeStopped(task.run_id)))
      throw new CostlyCheckDeferredError(message, restLeftMs);
    this.#admittedTasks.set(task, { message, hasTurn });
  }

  /**
   * Only trying a check shows whether the check is costly. So during a rest a check is given only
   * `COSTLY_STEPS`. If that is not enough, the results are dropped, and this throws to put the task back.
   */
  runCheck<Outcome extends { steps: number }>(
    task: PacedTask,
    evaluate: (maxSteps?: number) => Outcome,
  ): Outcome {
    const { message, hasTurn } = this.#admittedTasks.get(task) ?? {};
    const isLimited = message !== undefined && !hasTurn && this.#restLeftMs(task) > 0;
    if (isLimited && this.#costlyRuns.has(task.run_id))
      throw new CostlyCheckDeferredError(message, this.#restLeftMs(task));

    const startedAt = performance.now();
    const outcome = evaluate(isLimited ? COSTLY_STEPS : undefined);
    if (outcome.steps <= COSTLY_STEPS) {
      this.#costlyRuns.delete(task.run_id);
      return outcome;
    }
    this.#recordCostlyCheck(task, startedAt);
    if (isLimited) throw new CostlyCheckDeferredError(message, this.#restLeftMs(task));
    return outcome;
  }

  #restLeftMs({ run_id }: PacedTask): number {
    return Math.max(this.#restsUntil, this.#costlyRuns.get(run_id)?.restsUntil ?? 0) - performance.now();
  }

  #recordCostlyCheck({ run_id }: PacedTask, startedAt: number): void {
    const now = performance.now();
    for (const [runId, { lastSeenAt }] of this.#costlyRuns)
      if (runId === run_id || now - lastSeenAt > FORGOTTEN_AFTER_MS) this.#costlyRuns.delete(runId);
    const workMs = now - startedAt;
    const restMs = workMs * REST_PER_MS_OF_WORK;
    this.#restsUntil = Math.max(this.#restsUntil, startedAt) + workMs + restMs;
    // The run also waits out one turn of the same length for each other costly run, so that no run is
    // starved.
    const restsUntil = now + restMs + this.#costlyRuns.size * (workMs + restMs);
    this.#costlyRuns.set(run_id, { restsUntil, lastSeenAt: now });
  }
}
