import { addUsage, dollars, duration, NO_USAGE, Role, type RunView, type Usage } from "@tercet/contracts";
import { columns, type Paint } from "../style.ts";

/** Tokens, cost and working time by role, and then by step, beside the run's limits. */
export function usageReport(
  { usage, usage_by_role, steps, replaced_steps, limits }: RunView,
  paint: Paint,
): string | undefined {
  if (usage.model_calls === 0 && usage.working_time_ms === 0) return undefined;
  const number = (count: number) => count.toLocaleString("en");
  const row = (name: string, spent: Usage) => [
    name,
    number(spent.model_calls),
    number(spent.input_tokens + spent.output_tokens),
    `${dollars(spent.cost_usd)}${spent.unpriced_calls > 0 ? "+" : ""}`,
    duration(spent.working_time_ms),
  ];
  const byStep = [...steps, ...replaced_steps].flatMap((step) => {
    const spent = Object.values(step.usage_by_role).reduce(addUsage, NO_USAGE);
    const name = `${step.item_of ? "  item" : "step"} ${step.id}${step.status === "replaced" ? ` (plan ${step.revision})` : ""}`;
    return spent.model_calls > 0 || spent.working_time_ms > 0 ? [row(name, spent)] : [];
  });
  const costLimit = limits.max_cost_usd === null ? "none" : `$${limits.max_cost_usd}`;
  const [titles = "", ...rows] = columns(
    [
      ["", "model calls", "tokens", "cost", "working time"],
      ...Role.options.map((role) => row(role, usage_by_role[role])),
      row("total", usage),
      ["limit", "", number(limits.max_tokens), costLimit, limits.max_working_time],
      ...(byStep.length > 0 ? [[], ...byStep] : []),
    ],
    [1, 2, 3, 4],
  );
  return [paint("dim", titles), ...rows].join("\n");
}
