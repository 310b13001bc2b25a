import * as z from "zod";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PATTERN = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;
const ADVICE = "must be a time with a unit, such as 500ms, 30s, 2m, 1h or 7d";

/** A time with a unit, parsed to milliseconds. A bare number is refused, because its unit is a guess. */
export const Duration = z
  .string(ADVICE)
  .regex(PATTERN, ADVICE)
  .transform((text) => {
    const [, amount, unit = ""] = PATTERN.exec(text) ?? [];
    return Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
  })
  .pipe(z.number().positive());
