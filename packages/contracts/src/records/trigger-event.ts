import * as z from "zod";
import { Timestamp } from "../values/names.ts";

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
  /** When the user's stream stored it. */
  stored_at: Timestamp,
});
export type TriggerEvent = z.infer<typeof TriggerEvent>;
