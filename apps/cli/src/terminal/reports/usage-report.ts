import { formatDollars, formatDuration, withCommas } from "@tercet/base";
import { Role, type RunView, type Usage } from "@tercet/contracts";
import { addUsage, NO_USAGE } from "@tercet/run";
import { alignColumns, type Paint } from "../style.ts";

/** Formats tokens, cost and working time for each role and then for each step, beside the run's limits. */
export function formatUsageReport(
  { usage, usage_by_role, steps, replaced_steps, limits }: RunView,
  paint: Paint,
): string | undefined {
  if (usage.model_calls === 0 && usage.working_time_ms === 0) return undefined;
  const row = (name: string, rowUsage: Usage) => [
    name,
    withCommas(rowUsage.model_calls),
    withCommas(rowUsage.input_tokens + rowUsage.output_tokens),
    `${formatDollars(rowUsage.cost_usd)}${rowUsage.unpriced_calls > 0 ? "+" : ""}`,
    formatDuration(rowUsage.working_time_ms),
  ];
  const byStep = [...steps, ...replaced_steps].flatMap((step) => {
    const rowUsage = Object.values(step.usage_by_role).reduce(addUsage, NO_USAGE);
    const name = `${step.item_of ? "  item" : "step"} ${step.id}${step.status === "replaced" ? ` (plan ${step.revision})` : ""}`;
    return rowUsage.model_calls > 0 || rowUsage.working_time_ms > 0 ? [row(name, rowUsage)] : [];
  });
  const costLimit = limits.max_cost_usd === null ? "none" : `$${limits.max_cost_usd}`;
  const [titles = "", ...rows] = alignColumns(
    [
      ["", "model calls", "tokens", "cost", "working time"],
      ...Role.options.map((role) => row(role, usage_by_role[role])),
      row("total", usage),
      ["limit", "", withCommas(limits.max_tokens), costLimit, limits.max_working_time],
      ...(byStep.length > 0 ? [[], ...byStep] : []),
    ],
    [1, 2, 3, 4],
  );
  return [paint("dim", titles), ...rows].join("\n");
}
