import type { Transport } from "@tercet/bus";
import { type RunEvent, RunStatus, ToolTally } from "@tercet/contracts";
import { blueprintNameOf, ownAttempts, type Run, runViewOf, sumTallies } from "@tercet/run";
import * as z from "zod";
import type { CallersSelection } from "../runs/run-selection.ts";
import { type RunFilter, readPastRuns } from "./past-runs.ts";
import { canCatchWrongResult } from "./planning-quality.ts";

export interface StatsOptions extends RunFilter {
  /** Periods are in UTC, and weeks start on Monday. By default, all runs are in one period. */
  by?: "day" | "week" | "month";
}

const Share = z.object({
  count: z.int(),
  of: z.int(),
  rate: z.number().nullable().describe("Null, for unknown, when there is nothing to count."),
});
type Share = z.infer<typeof Share>;

const MEASURES = [
  "planning_quality",
  "execution_success",
  "verification_accuracy",
  "escalation_appropriateness",
] as const;
type Measure = (typeof MEASURES)[number];

export const Stats = z.object({
  blueprint: z.string(),
  period: z.iso.date().nullable().describe("Its first day."),
  runs: z.int(),
  statuses: z.partialRecord(RunStatus, z.int()),
  planning_quality: Share,
  execution_success: Share,
  verification_accuracy: Share,
  escalation_appropriateness: Share,
  verdicts: z.int().describe("With a label or without."),
  tokens: z.number(),
  cost_usd: z.number(),
  unpriced_calls: z.int(),
  working_time_ms: z.number(),
  median_time_ms: z
    .number()
    .nullable()
    .describe("From start to end, waits for people included, of the runs that have ended."),
  tools: z.array(ToolTally.extend({ failure_rate: z.number() })),
});
export type Stats = z.infer<typeof Stats>;

const EMPTY_SHARE: Share = { count: 0, of: 0, rate: null };

/** With `maxRuns`, only that many of the latest runs are counted. */
export async function readStats(
  bus: Transport,
  options: StatsOptions & CallersSelection,
  maxRuns = Infinity,
): Promise<Stats[]> {
  let runsLeft = maxRuns;
  const groups = new Map<string, { stats: Stats; durationsMs: number[] }>();
  for await (const { run, events } of readPastRuns(bus, options)) {
    const [blueprint, period] = [blueprintNameOf(run.goal), periodOf(run.started_at, options.by)];
    const group = groups.get(`${blueprint} ${period}`) ?? {
      stats: emptyStats(blueprint, period),
      durationsMs: [],
    };
    groups.set(`${blueprint} ${period}`, group);
    addRunToStats(group.stats, run, events);
    if (run.ending) group.durationsMs.push(Date.parse(run.ending.at) - Date.parse(run.started_at));
    if (--runsLeft === 0) break;
  }
  return [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { stats, durationsMs }]) => ({ ...stats, median_time_ms: medianOf(durationsMs) }));
}

function emptyStats(blueprint: string, period: string | null): Stats {
  return {
    ...{ blueprint, period, runs: 0, statuses: {}, verdicts: 0 },
    ...{ planning_quality: EMPTY_SHARE, execution_success: EMPTY_SHARE },
    ...{ verification_accuracy: EMPTY_SHARE, escalation_appropriateness: EMPTY_SHARE },
    ...{ tokens: 0, cost_usd: 0, unpriced_calls: 0, working_time_ms: 0, median_time_ms: null, tools: [] },
  };
}

function addRunToStats(stats: Stats, run: Run, events: RunEvent[]): void {
  const { status, usage } = runViewOf(run);
  const observations = observationsOf(run, events);
  for (const measure of MEASURES) {
    const of = stats[measure].of + observations[measure].length;
    const count = stats[measure].count + observations[measure].filter(Boolean).length;
    stats[measure] = { count, of, rate: of === 0 ? null : count / of };
  }
  stats.runs++;
  stats.statuses[status] = (stats.statuses[status] ?? 0) + 1;
  stats.verdicts += events.filter(isVerdict).length;
  stats.tokens += usage.input_tokens + usage.output_tokens;
  for (const field of ["cost_usd", "unpriced_calls", "working_time_ms"] as const)
    stats[field] += usage[field];
  const tallies = sumTallies([
    ...stats.tools,
    ...ownAttempts(run).flatMap(({ attempt }) => attempt.tools ?? []),
  ]);
  stats.tools = tallies.map((tally) => ({ ...tally, failure_rate: tally.failures / tally.calls }));
}

/** For each measure, lists whether each step, verdict or escalation that the measure counts went well. */
function observationsOf(run: Run, events: RunEvent[]): Record<Measure, boolean[]> {
  const planned = events.flatMap((event) => (event.type === "plan_adopted" ? event.plan.steps : []));
  const firstVerdicts = ownAttempts(run).flatMap(({ state, attempt }) =>
    attempt.verdict && attempt === state.attempts.find(({ verdict }) => verdict) ? [attempt.verdict] : [],
  );
  return {
    planning_quality: planned
      .filter(({ wait }) => !wait)
      .map(({ criteria }) => criteria.some(canCatchWrongResult)),
    execution_success: firstVerdicts.map(({ verdict }) => verdict === "accept"),
    verification_accuracy: run.labels.map(({ label }) => label === "right"),
    escalation_appropriateness: run.ending
      ? events.filter(isEscalation).map(() => run.ending?.status === "succeeded")
      : [],
  };
}

function isVerdict(event: RunEvent): boolean {
  return (
    event.type === "verdict_recorded" ||
    (event.type === "final_review_recorded" && event.review.judged_by !== "person")
  );
}

/** It is an escalation when the critic sends a step or the run back to the planner, or a step is given up on or put to a person. */
function isEscalation(event: RunEvent): boolean {
  if (event.type === "verdict_recorded") return event.verdict.verdict === "escalate";
  if (event.type === "final_review_recorded") return event.review.verdict === "escalate";
  return event.type === "step_exhausted" || event.type === "step_referred";
}

function periodOf(time: string, by: StatsOptions["by"]): string | null {
  if (by === undefined) return null;
  const day = new Date(time);
  if (by === "week") day.setUTCDate(day.getUTCDate() - ((day.getUTCDay() + 6) % 7));
  if (by === "month") day.setUTCDate(1);
  return day.toISOString().slice(0, 10);
}

function medianOf(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}
