import type { ToolTally } from "@tercet/contracts";

/** One for each tool. */
export function sumTallies(tallies: Iterable<ToolTally>): ToolTally[] {
  const sums = new Map<string, ToolTally>();
  for (const { tool, calls, failures, time_ms } of tallies) {
    const sum = sums.get(tool) ?? { calls: 0, failures: 0, time_ms: 0 };
    sums.set(tool, {
      tool,
      calls: sum.calls + calls,
      failures: sum.failures + failures,
      time_ms: sum.time_ms + time_ms,
    });
  }
  return [...sums.values()];
}
