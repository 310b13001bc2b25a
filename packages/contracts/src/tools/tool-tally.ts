import * as z from "zod";

/** How the calls that really reached one tool went. A try that got no answer is a failure. */
export const ToolTally = z.object({
  tool: z.string(),
  calls: z.int(),
  failures: z.int(),
  time_ms: z.number(),
});
export type ToolTally = z.infer<typeof ToolTally>;
