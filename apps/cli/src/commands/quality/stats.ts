import { countWithNoun, formatDollars, formatDuration, withCommas } from "@tercet/base";
import type { Stats } from "@tercet/client";
import { EXIT } from "../../process/exit-codes.ts";
import { probeNothingHasRun, Session } from "../../session/session.ts";
import { print, printJson, printNotice } from "../../terminal/output.ts";
import {
  alignColumns,
  formatPercent,
  formatTable,
  indent,
  paintFor,
  safeLine,
} from "../../terminal/style.ts";
import { type FilterOptions, parseRunFilter } from "./run-filter.ts";

interface StatsOptions extends FilterOptions {
  by?: "day" | "week" | "month";
  json?: boolean;
}

const MEASURES = [
  ["planning_quality", "planned steps have a check that can catch a wrong result"],
  ["execution_success", "judged steps were accepted the first time"],
  ["verification_accuracy", "labelled verdicts were right"],
  ["escalation_appropriateness", "escalations were followed by success"],
] as const;

export async function main({ by, json, ...options }: StatsOptions): Promise<number> {
  const filter = parseRunFilter(options);
  const groups = probeNothingHasRun(process.env)
    ? []
    : await Session.use(({ client }) => client.stats({ ...filter, by }));
  if (json) printJson(groups);
  else if (groups.length > 0) print(groups.map((group) => describeStats(group, by)).join("\n\n"));
  else printNotice("There are no such runs.");
  return EXIT.ok;
}

function describeStats(stats: Stats, by: StatsOptions["by"]): string {
  const { blueprint, period, runs, statuses, cost_usd, unpriced_calls, median_time_ms, tools } = stats;
  const title = `${blueprint}${period ? `, ${by === "day" ? "" : `${by} of `}${period}` : ""}`;
  const endings = Object.entries(statuses).map(([status, count]) => `${count} ${status}`);
  const unpricedNote =
    unpriced_calls > 0 ? `, without ${countWithNoun(unpriced_calls, "call")} of no known price` : "";
  const rows = [
    ...MEASURES.map(([measure, meaning]) => {
      const { count, of, rate } = stats[measure];
      const verdictCountNote =
        measure === "verification_accuracy" ? `, of ${countWithNoun(stats.verdicts, "verdict")} in all` : "";
      return [
        measure.replace("_", " "),
        formatPercent(rate),
        `${count} of ${of} ${meaning}${verdictCountNote}`,
      ];
    }),
    [
      "cost",
      formatDollars(cost_usd),
      `${formatDollars(cost_usd / runs)} a run, ${withCommas(stats.tokens)} tokens in all${unpricedNote}`,
    ],
    [
      "median time",
      median_time_ms === null ? "unknown" : formatDuration(median_time_ms),
      `${formatDuration(stats.working_time_ms / runs)} of work a run`,
    ],
  ];
  const calls = tools
    .toSorted((a, b) => b.failure_rate - a.failure_rate || b.calls - a.calls)
    .map(({ tool, calls, failures, failure_rate, time_ms }) => [
      safeLine(tool),
      `${calls}`,
      `${failures}`,
      formatPercent(failure_rate),
      formatDuration(time_ms / calls),
    ]);
  return [
    `${paintFor(process.stdout)("bold", title)}: ${countWithNoun(runs, "run")} (${endings.join(", ")})`,
    indent(alignColumns(rows, [1]).join("\n"), 2),
    ...(calls.length > 0
      ? ["", indent(formatTable(["TOOL", "CALLS", "FAILED", "RATE", "MEAN"], calls, [1, 2, 3, 4]), 2)]
      : []),
  ].join("\n");
}
