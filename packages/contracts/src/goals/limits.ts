import { isDateTime } from "@tercet/base";
import * as z from "zod";
import { Duration } from "../values/duration.ts";

const DEADLINE_ADVICE =
  "must be a time after the start, such as 2h, or a moment with its zone, such as 2030-01-31T17:00:00Z";

export const Limits = z.strictObject({
  max_attempts: z.int().min(1),
  max_replans: z.int().min(0),
  max_parallel_steps: z.int().min(1),
  max_turns: z.int().min(1),
  max_attempt_time: Duration,
  max_tokens: z.int().min(1),
  /** Null where a blueprint has lifted it. */
  max_cost_usd: z.number().positive().nullable(),
  max_working_time: Duration,
  /** How long a request stays open. */
  max_wait: Duration.optional(),
  deadline: z
    .string(DEADLINE_ADVICE)
    .refine((text) => isDateTime(text) || Duration.safeParse(text).success, DEADLINE_ADVICE)
    .optional(),
});
export type Limits = z.infer<typeof Limits>;

export const COST_LIMIT_ADVICE = "must be a number above 0, or none to lift the limit";

/** Only a blueprint can lift the cost limit. It says `none`, because a null in a config removes what was inherited. */
export const BlueprintLimits = Limits.extend({
  max_cost_usd: z.union(
    [Limits.shape.max_cost_usd, z.literal("none").transform(() => null)],
    COST_LIMIT_ADVICE,
  ),
}).partial();

export const DEFAULT_LIMITS: Limits = {
  max_attempts: 3,
  max_replans: 3,
  max_parallel_steps: 8,
  max_turns: 40,
  max_attempt_time: "30m",
  max_tokens: 50_000_000,
  max_cost_usd: 20,
  max_working_time: "8h",
};

/** An amount of each thing that a run has a budget for. */
export const Budget = z.object({ tokens: z.number(), cost_usd: z.number(), working_time_ms: z.number() });
export type Budget = z.infer<typeof Budget>;
