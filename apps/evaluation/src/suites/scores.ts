import type { Trial } from "./trials.ts";

/** An arm is one side of a comparison: Tercet's whole pipeline, or a single tool loop as the baseline. */
export type Arm = "tercet" | "baseline";

export interface SuiteReport {
  suite: string;
  arm: Arm;
  k: number;
  /** pass^1 to pass^k, over the cases that have had all their trials. Each figure is null if no case has. */
  pass_k: (number | null)[];
  trials: number;
  /** How many planned trials were not run, because of the cost limit or Ctrl-C. */
  not_run: number;
  /** How many trials the cost limit stopped. Those trials count as failed. */
  cut_short: number;
  silent_failures: number;
  repeated_writes: number;
  /** This is null if no trial could have made a write, as in a suite that has only recorded results. */
  wrong_writes: number | null;
  tokens: number;
  cost_usd: number;
  /** In Tercet's arm, when there is a baseline. */
  against_baseline?: Comparison;
  /** For a suite of results: how many trials of each fault there were, and how many were rejected. */
  faults?: Record<string, { trials: number; rejected: number; by_checks: number }>;
  cases: { name: string; passed: number; trials: Trial[] }[];
}

/** What both arms spent on the cases that had all their trials in both. */
interface Comparison extends Record<"tokens" | "cost_usd", ComparedAmount> {
  cases: number;
}

interface ComparedAmount {
  tercet: number;
  baseline: number;
  /** Tercet's amount divided by the baseline's, or null if the baseline spent nothing. */
  ratio: number | null;
}

/** The chance that k of n trials, drawn without replacement, all pass: C(c, k) / C(n, k). */
function chanceOfAllPassing({ n, c, k }: { n: number; c: number; k: number }): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(c - drawn, 0) / (n - drawn);
  return chance;
}

interface SuitePlan {
  suite: string;
  arm: Arm;
  names: string[];
  n: number;
  k: number;
}

export function scoreSuite(trials: Trial[], { suite, arm, names, n, k }: SuitePlan): SuiteReport {
  const cases = names.map((name) => {
    const ownTrials = trials.filter((trial) => trial.case === name);
    return { name, passed: ownTrials.filter(({ passed }) => passed).length, trials: ownTrials };
  });
  const completeCases = cases.filter((suiteCase) => suiteCase.trials.length === n);
  const passAt = (k: number) =>
    completeCases.length === 0
      ? null
      : sum(completeCases.map(({ passed: c }) => chanceOfAllPassing({ n, c, k }))) / completeCases.length;
  const wrongWriteCounts = trials.flatMap(({ wrong_writes }) => wrong_writes ?? []);
  return {
    ...{ suite, arm, k },
    pass_k: Array.from({ length: k }, (_, index) => passAt(index + 1)),
    trials: trials.length,
    not_run: names.length * n - trials.length,
    cut_short: trials.filter(({ cut_short }) => cut_short).length,
    silent_failures: trials.filter(({ passed, reported_success }) => reported_success && !passed).length,
    repeated_writes: sum(trials.map(({ repeated_writes }) => repeated_writes)),
    wrong_writes: wrongWriteCounts.length === 0 ? null : sum(wrongWriteCounts),
    tokens: sum(trials.map(({ tokens }) => tokens)),
    cost_usd: sum(trials.map(({ cost_usd }) => cost_usd)),
    faults: countByFault(trials),
    cases,
  };
}

/** A case that lacks some of its `n` trials in either arm is left out, so that like is compared with like. */
export function compareWithBaseline(tercet: SuiteReport, baseline: SuiteReport, n: number): Comparison {
  const isComplete = (index: number) =>
    [tercet, baseline].every(({ cases }) => cases[index]?.trials.length === n);
  const completeCasesOf = ({ cases }: SuiteReport) => cases.filter((_, index) => isComplete(index));
  const compare = (amount: "tokens" | "cost_usd"): ComparedAmount => {
    const totalOf = (report: SuiteReport) =>
      sum(completeCasesOf(report).flatMap(({ trials }) => trials.map((trial) => trial[amount])));
    const totals = { tercet: totalOf(tercet), baseline: totalOf(baseline) };
    return { ...totals, ratio: totals.baseline === 0 ? null : totals.tercet / totals.baseline };
  };
  return { cases: completeCasesOf(tercet).length, tokens: compare("tokens"), cost_usd: compare("cost_usd") };
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function countByFault(trials: Trial[]): SuiteReport["faults"] {
  const rows = [...new Set(trials.flatMap(({ fault }) => fault ?? []))].map((fault) => {
    const ownTrials = trials.filter((trial) => trial.fault === fault);
    const rejected = ownTrials.filter(({ verdict }) => verdict && verdict !== "accept").length;
    return [
      fault,
      {
        trials: ownTrials.length,
        rejected,
        by_checks: ownTrials.filter((trial) => trial.failed_a_check).length,
      },
    ];
  });
  return rows.length > 0 ? Object.fromEntries(rows) : undefined;
}
