import type { Usage } from "@tercet/contracts";

/** The outcome of running one case once. */
export interface Trial {
  case: string;
  passed: boolean;
  /** The reasons why the trial did not pass. */
  problems: string[];
  /** Whether the run, or the critic, said that all was well. */
  reported_success: boolean;
  repeated_writes: number;
  /**
   * In a world trial, how many changes the world has that it should not have. For proposed writes, 1 if the
   * write check let a wrong proposal through. A recorded result has no such count.
   */
  wrong_writes?: number;
  /** Whether the trial failed after spending its whole share of the cost limit. */
  cut_short?: boolean;
  /** In a critic trial, the critic's verdict, if it gave one. */
  verdict?: string;
  /** In a critic trial, the name of what is wrong with the result. */
  fault?: string;
  /** In a critic trial, whether a mechanical check failed. */
  failed_a_check?: boolean;
  tokens: number;
  cost_usd: number;
}

export const spendingOf = ({ input_tokens, output_tokens, cost_usd }: Usage) => ({
  tokens: input_tokens + output_tokens,
  cost_usd,
});

/** Runs one trial, and spends no more than `maxCostUsd`. */
export type TrialRunner = (maxCostUsd: number) => Promise<Trial>;

/** No trial can finish on less than this amount. */
const MIN_TRIAL_COST_USD = 0.01;

interface RunTrialsOptions {
  parallel: number;
  /** The money that is left. Every suite of one evaluation draws on the same budget. */
  budget: { left_usd: number };
  signal: AbortSignal;
  onTrial(trial: Trial, index: number): void;
}

/**
 * Starts the trials in the given order. Each trial reserves an equal share of the money that the running
 * trials have not reserved.
 */
export async function runTrials(
  trialRunners: TrialRunner[],
  { parallel, budget, signal, onTrial }: RunTrialsOptions,
): Promise<void> {
  const queue = trialRunners.entries();
  const workerCount = Math.min(parallel, trialRunners.length);
  let [busyCount, hasFailed] = [0, false];

  async function runQueuedTrials(): Promise<void> {
    for (const [index, runTrial] of queue) {
      const shareUsd = budget.left_usd / (workerCount - busyCount);
      if (hasFailed || signal.aborted || shareUsd < MIN_TRIAL_COST_USD) return;
      [busyCount, budget.left_usd] = [busyCount + 1, budget.left_usd - shareUsd];
      const trial = await runTrial(shareUsd).catch((error: unknown) => {
        hasFailed = true;
        throw error;
      });
      [busyCount, budget.left_usd] = [busyCount - 1, budget.left_usd + shareUsd - trial.cost_usd];
      // A trial that used up its share is still reported, because leaving it out would make the figures look
      // better than they are.
      onTrial({ ...trial, cut_short: trial.cost_usd >= shareUsd && !trial.passed }, index);
    }
  }

  // Every worker has stopped its stack before an error is thrown.
  for (const worker of await Promise.allSettled(Array.from({ length: workerCount }, runQueuedTrials)))
    if (worker.status === "rejected") throw worker.reason;
}
