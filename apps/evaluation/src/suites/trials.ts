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

export const spentIn = ({ input_tokens, output_tokens, cost_usd }: Usage) => ({
  tokens: input_tokens + output_tokens,
  cost_usd,
});

/** Makes one trial, spending no more than it is given. */
export type Attempt = (maxCostUsd: number) => Promise<Trial>;

/** Less than this buys no whole trial. */
const LEAST_COST_USD = 0.01;

interface Options {
  parallel: number;
  /** Shared by every suite of one evaluation. */
  purse: { left_usd: number };
  signal: AbortSignal;
  onTrial(trial: Trial, index: number): void;
}

/** Starts them in the order given. Each has an equal share of the money that the others do not hold. */
export async function runTrials(
  attempts: Attempt[],
  { parallel, purse, signal, onTrial }: Options,
): Promise<void> {
  const queue = attempts.entries();
  const lanes = Math.min(parallel, attempts.length);
  let [busy, isOver] = [0, false];

  async function work(): Promise<void> {
    for (const [index, attempt] of queue) {
      const share = purse.left_usd / (lanes - busy);
      if (isOver || signal.aborted || share < LEAST_COST_USD) return;
      [busy, purse.left_usd] = [busy + 1, purse.left_usd - share];
      const trial = await attempt(share).catch((error: unknown) => {
        isOver = true;
        throw error;
      });
      [busy, purse.left_usd] = [busy - 1, purse.left_usd + share - trial.cost_usd];
      // To leave out a trial that ran away with its money would flatter the figures.
      onTrial({ ...trial, cut_short: trial.cost_usd >= share && !trial.passed }, index);
    }
  }

  // Every lane has stopped its stack before an error is passed on.
  for (const lane of await Promise.allSettled(Array.from({ length: lanes }, work)))
    if (lane.status === "rejected") throw lane.reason;
}
