import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { Ending } from "../runs/events.ts";
import { Name, Timestamp } from "../values/names.ts";
import { Usage } from "../values/usage.ts";
import { RequestView } from "./request-view.ts";

const aboutRun = z.object({ run_id: Name, goal: z.string(), trace_id: z.string() });

export const RequestRaisedPayload = z.object({
  type: z.literal("request_raised"),
  timestamp: Timestamp,
  data: aboutRun.extend({ request: RequestView }),
});
export type RequestRaisedPayload = z.infer<typeof RequestRaisedPayload>;

export const RunEndedPayload = z.object({
  type: z.literal("run_ended"),
  timestamp: Timestamp,
  data: aboutRun.extend({
    status: Ending.shape.status,
    reason: z.string().nullable(),
    output: JsonObject,
    result: Json.describe("It is null unless the run has an output schema, and succeeded."),
    usage: Usage,
  }),
});
export type RunEndedPayload = z.infer<typeof RunEndedPayload>;
