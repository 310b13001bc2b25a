import { DURATION_PATTERN, millisecondsIn } from "@tercet/base";
import * as z from "zod";

const ADVICE = "must be a time with a unit, such as 500ms, 30s, 2m, 1h or 7d";
const LONGEST = "36500d";

/** A time with a unit, kept as it was written. A bare number is refused, because its unit is a guess. */
export const Duration = z
  .string(ADVICE)
  .regex(DURATION_PATTERN, { error: ADVICE, abort: true })
  .refine((text) => millisecondsIn(text) > 0, "must be more than 0")
  .refine((text) => millisecondsIn(text) <= millisecondsIn(LONGEST), `is over the limit of ${LONGEST}`);

export const Milliseconds = Duration.transform(millisecondsIn);
