import { Json } from "@tercet/base";
import * as z from "zod";
import { Name, Timestamp } from "../values/names.ts";

/** Its id is that of the command that brought it. `sent_at` is when the bus stored that command. */
const received = { id: Name, principal: z.string(), sent_at: Timestamp };

/** What someone has told a run. */
export const Message = z.object({
  ...received,
  text: z.string(),
  is_read: z.boolean().describe("By the planner, or by a person if the run has no planner."),
});
export type Message = z.infer<typeof Message>;

/** A signal that no wait has taken yet. */
export const KeptSignal = z.object({ ...received, name: Name, data: Json });
export type KeptSignal = z.infer<typeof KeptSignal>;
