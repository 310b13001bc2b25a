import type { Stats } from "@tercet/client";
import { counted, dollars, duration } from "@tercet/contracts";
import { EXIT } from "../../process/exit-codes.ts";
import { hasNoRuns, Session } from "../../session/session.ts";
import { print, printJson, tell } from "../../terminal/output.ts";
import { columns, indent, oneLine, paintFor, percent, titled } from "../../terminal/style.ts";
import { type FilterOptions, filterFrom } from "./run-filter.ts";

interface StatsOptions extends FilterOptions {
  by?: "day" | "week" | "month";
  json?: boolean;
}

const MEASURES = [
  ["planning_quality", "planned steps have a mechanical criterion"],
  ["execution_success", "judged steps were accepted the first time"],
  ["verification_accuracy", "labelled verdicts were right"],
  ["escalation_appropriateness", "escalations were followed by success"],
] as const;

export async function main({ by, json, ...options }: StatsOptions): Promise<number> {
  const filter = filterFrom(options);
  const groups = hasNoRuns(process.env)
    ? []
    : await Session.use(({ client }) => client.stats({ ...filter, by }));
  if (json) printJson(groups);
  else if (groups.length > 0) print(groups.map((group) => describe(group, by)).join("\n\n"));
  else tell("There are no such runs.");
  return EXIT.ok;
}

function describe(stats: Stats, by: StatsOptions["by"]): string {
  const { blueprint, period, runs, statuses, cost_usd, unpriced_calls, median_time_ms, tools } = stats;
  const title = `${blueprint}${period ? `, ${by === "day" ? "" : `${by} of `}${period}` : ""}`;
  const endings = Object.entries(statuses).map(([status, count]) => `${count} ${status}`);
  const unpriced = unpriced_calls > 0 ? `, without ${counted(unpriced_calls, "call")} of no known price` : "";
  const rows = [
    ...MEASURES.map(([measure, meaning]) => {
      const { count, of, rate } = stats[measure];
      const all =
        measure === "verification_accuracy" ? `, of ${counted(stats.verdicts, "verdict")} in all` : "";
      return [measure.replace("_", " "), percent(rate), `${count} of ${of} ${meaning}${all}`];
    }),
    [
      "cost",
      dollars(cost_usd),
      `${dollars(cost_usd / runs)} a run, ${stats.tokens.toLocaleString("en")} tokens in all${unpriced}`,
    ],
    [
      "median time",
      median_time_ms === null ? "unknown" : duration(median_time_ms),
      `${duration(stats.working_time_ms / runs)} of work a run`,
    ],
  ];
  const calls = tools
    .toSorted((a, b) => b.failure_rate - a.failure_rate || b.calls - a.calls)
    .map(({ tool, calls, failures, failure_rate, time_ms }) => [
      oneLine(tool),
      `${calls}`,
      `${failures}`,
      percent(failure_rate),
      duration(time_ms / calls),
    ]);
  return [
    `${paintFor(process.stdout)("bold", title)}: ${counted(runs, "run")} (${endings.join(", ")})`,
    indent(columns(rows, [1]).join("\n"), 2),
    ...(calls.length > 0
      ? ["", indent(titled(["TOOL", "CALLS", "FAILED", "RATE", "MEAN"], calls, [1, 2, 3, 4]), 2)]
      : []),
  ].join("\n");
}
