import * as z from "zod";
import { Duration, millisecondsIn, timeAfter } from "./duration.ts";
import type { Usage } from "./usage.ts";

const Moment = z.iso.datetime({ offset: true });

export const isMoment = (text: string | undefined) => Moment.safeParse(text).success;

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
    .refine((text) => isMoment(text) || Duration.safeParse(text).success, DEADLINE_ADVICE)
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

export function deadlineOf({ deadline }: Partial<Limits>, startedAt: string): string | undefined {
  if (deadline === undefined) return undefined;
  return isMoment(deadline) ? new Date(deadline).toISOString() : timeAfter(startedAt, deadline);
}

/** A goal can lower a limit, and never raise one. */
export function tighten(limits: Limits, wanted: Partial<Limits>, startedAt: string): Limits {
  const size = (value: string | number | null | undefined) => {
    if (typeof value !== "string") return value ?? Infinity;
    return isMoment(value) ? Date.parse(value) - Date.parse(startedAt) : millisecondsIn(value);
  };
  const lower = Limits.keyof().options.filter((name) => size(wanted[name]) < size(limits[name]));
  return { ...limits, ...Object.fromEntries(lower.map((name) => [name, wanted[name]])) };
}

/** An amount of each thing that a run has a budget for. */
export const Budget = z.object({ tokens: z.number(), cost_usd: z.number(), working_time_ms: z.number() });
export type Budget = z.infer<typeof Budget>;

const BUDGETED = Budget.keyof().options;

export function budgetBy(amountOf: (field: keyof Budget) => number): Budget {
  return {
    tokens: amountOf("tokens"),
    cost_usd: amountOf("cost_usd"),
    working_time_ms: amountOf("working_time_ms"),
  };
}

export function budgetOf({ max_tokens, max_cost_usd, max_working_time }: Limits): Budget {
  // Allowances are stored as JSON, which has no infinity.
  return {
    tokens: max_tokens,
    cost_usd: max_cost_usd ?? Number.MAX_SAFE_INTEGER,
    working_time_ms: millisecondsIn(max_working_time),
  };
}

export function leftOf(budget: Budget, usage: Usage): Budget {
  const spent = { ...usage, tokens: usage.input_tokens + usage.output_tokens };
  return budgetBy((field) => budget[field] - spent[field]);
}

export function firstSpent(left: Budget): keyof Budget | undefined {
  return BUDGETED.find((field) => left[field] <= 0);
}
