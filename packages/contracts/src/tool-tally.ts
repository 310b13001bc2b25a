import * as z from "zod";

/** How the calls that really reached one tool went. A try that got no answer is a failure. */
export const ToolTally = z.object({
  tool: z.string(),
  calls: z.int(),
  failures: z.int(),
  time_ms: z.number(),
});
export type ToolTally = z.infer<typeof ToolTally>;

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
