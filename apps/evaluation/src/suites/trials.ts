import type { Usage } from "@tercet/contracts";

/** One try at one case. */
export interface Trial {
  case: string;
  passed: boolean;
  /** Why not. */
  problems: string[];
  /** The run, or the critic, said that all was well. */
  reported_success: boolean;
  repeated_writes: number;
  /** It failed after spending all that the cost cap could give it. */
  cut_short?: boolean;
  /** For a result: the critic's, if it gave one. */
  verdict?: string;
  /** For a result of known truth: what is wrong with it, and whether a mechanical check failed. */
  fault?: string;
  failed_a_check?: boolean;
  tokens: number;
  cost_usd: number;
}

export const spendingOf = ({ input_tokens, output_tokens, cost_usd }: Usage) => ({
  tokens: input_tokens + output_tokens,
  cost_usd,
});

/** Makes one trial, spending no more than it is given. */
export type TrialRunner = (maxCostUsd: number) => Promise<Trial>;

/** Less than this buys no whole trial. */
const MIN_TRIAL_COST_USD = 0.01;

interface RunTrialsOptions {
  parallel: number;
  /** Shared by every suite of one evaluation. */
  budget: { left_usd: number };
  signal: AbortSignal;
  onTrial(trial: Trial, index: number): void;
}

/** Starts them in the order given. Each has an equal share of the money that the others do not hold. */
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
      // To leave out a trial that ran away with its money would flatter the figures.
      onTrial({ ...trial, cut_short: trial.cost_usd >= shareUsd && !trial.passed }, index);
    }
  }

  // Every lane has stopped its stack before an error is passed on.
  for (const worker of await Promise.allSettled(Array.from({ length: workerCount }, runQueuedTrials)))
    if (worker.status === "rejected") throw worker.reason;
}
