import * as z from "zod";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PATTERN = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;
const ADVICE = "must be a time with a unit, such as 500ms, 30s, 2m, 1h or 7d";
const LONGEST = "36500d";

export function millisecondsIn(duration: string): number {
  const [, amount, unit = ""] = PATTERN.exec(duration) ?? [];
  return Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
}

/** A time with a unit, kept as it was written. A bare number is refused, because its unit is a guess. */
export const Duration = z
  .string(ADVICE)
  .regex(PATTERN, { error: ADVICE, abort: true })
  .refine((text) => millisecondsIn(text) > 0, "must be more than 0")
  .refine((text) => millisecondsIn(text) <= millisecondsIn(LONGEST), `is over the limit of ${LONGEST}`);

export const Milliseconds = Duration.transform(millisecondsIn);

export function timeAfter(start: string, duration: string): string {
  return new Date(Date.parse(start) + millisecondsIn(duration)).toISOString();
}
