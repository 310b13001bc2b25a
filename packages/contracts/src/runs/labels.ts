import * as z from "zod";
import { Timestamp } from "../values/names.ts";
import { LabelCommand } from "./commands.ts";

/** What a run's record says of the quality of its own work. */

export const FINAL_REVIEW_ID = "@final";

export const GivenLabel = LabelCommand.pick({ attempt_id: true, label: true, text: true }).extend({
  principal: z.string(),
  at: Timestamp,
});
export type GivenLabel = z.infer<typeof GivenLabel>;
