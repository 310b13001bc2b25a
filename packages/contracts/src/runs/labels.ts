import * as z from "zod";
import { Timestamp } from "../values/names.ts";
import { LabelCommand } from "./commands.ts";

/** The attempt id by which a label refers to a run's final review. */
export const FINAL_REVIEW_ID = "@final";

export const GivenLabel = LabelCommand.pick({ attempt_id: true, label: true, text: true }).extend({
  principal: z.string(),
  at: Timestamp,
});
export type GivenLabel = z.infer<typeof GivenLabel>;
