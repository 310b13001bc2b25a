import * as z from "zod";

/** A message of a user's stream, copied into Tercet's own queue for a trigger. */
export const TriggerEvent = z.object({
  subject: z.string(),
  body: z.string(),
  /** `base64` when the body is not UTF-8. */
  encoding: z.enum(["utf8", "base64"]),
  /** Names are in lower case. */
  headers: z.record(z.string(), z.string()),
  /** The message's place in the user's stream. */
  sequence: z.int(),
});
export type TriggerEvent = z.infer<typeof TriggerEvent>;
