import { isDateTime } from "@tercet/base";
import * as z from "zod";
import { Duration } from "../values/duration.ts";
import { Name } from "../values/names.ts";
import { Pointer } from "../values/pointer.ts";

const UNTIL_ADVICE = "must be a moment with its zone, such as 2030-01-31T17:00:00Z, or { $from: <pointer> }";
const WAIT_ADVICE = "must be one of { for: 2d }, { until: <time> } and { signal: <name>, timeout: 7d }";

export const Wait = z
  .strictObject(
    {
      for: Duration.optional(),
      until: z
        .union(
          [z.string().refine(isDateTime, UNTIL_ADVICE), z.strictObject({ $from: Pointer })],
          UNTIL_ADVICE,
        )
        .optional(),
      signal: Name.optional(),
      timeout: Duration.optional().describe(
        "With signal. By default, the step waits until the signal comes.",
      ),
    },
    { error: ({ code }) => (code === "invalid_type" ? WAIT_ADVICE : undefined) },
  )
  .refine(
    ({ for: duration, until, signal, timeout }) =>
      [duration, until, signal].filter(Boolean).length === 1 && (!timeout || signal),
    WAIT_ADVICE,
  );
export type Wait = z.infer<typeof Wait>;
