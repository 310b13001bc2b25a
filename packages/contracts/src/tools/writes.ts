import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { Name, Timestamp } from "../values/names.ts";

/** A call that changed something, or is in doubt. A call that is known not to have been made is no write. */
export const Write = z.object({
  tool: z.string(),
  arguments: JsonObject,
  /** What was asked for, when a person changed it. */
  edited_from: JsonObject.optional(),
  outcome: z.enum(["succeeded", "unknown"]),
});
export type Write = z.infer<typeof Write>;

/** A write, and where in the executor's journals it stands. */
export const RecordedWrite = Write.extend({
  /** Set when another run made it. */
  run_id: z.string().optional(),
  attempt_id: z.string(),
  call_id: z.string(),
  /**
   * Records with the same key are about one write, such as a try that was in doubt and the later try that succeeded.
   */
  idempotency_key: z.string(),
  /** Its tool's `confirm` did not show it just before it was sent. So if that read shows a write now, it is this one. */
  was_absent_before: z.boolean().optional(),
});
export type RecordedWrite = z.infer<typeof RecordedWrite>;

/** A write from a run's log, as one step sees it. */
export const EarlierWrite = RecordedWrite.extend({
  /** Whose work the write was. The default is the kind that is treated with the most caution. */
  belongs_to: z
    .enum(["this_step", "unaccepted_work", "another_item", "other_work"])
    .default("unaccepted_work"),
});
export type EarlierWrite = z.infer<typeof EarlierWrite>;

/** What a tool answered to a write, or why it did not. */
export const WriteReply = z.object({
  text: z.string(),
  structured: Json.optional(),
  note: z.string().optional(),
});
export type WriteReply = z.infer<typeof WriteReply>;

/** A write that was found through its claim on the bus. */
export const ClaimedWrite = RecordedWrite.extend({
  /** The sequence of the write's latest claim. Each try at a write makes a new claim. */
  claim_sequence: z.number(),
  reply: WriteReply.optional(),
  /**
   * Set when the write's details may not or cannot be shown. Its outcome is then given as `succeeded`, whatever it
   * was.
   */
  hidden: z.enum(["other_scope", "no_longer_kept"]).optional(),
});
export type ClaimedWrite = z.infer<typeof ClaimedWrite>;

/** Stored before a write is sent, under the hash of its identity. It names the journal that knows the outcome. */
export const WriteClaim = z.object({
  run_id: Name,
  attempt_id: z.string(),
  call_id: z.string(),
  idempotency_key: z.string(),
  scope_hash: z.string(),
  /** Without it, the claim lasts as long as its run is kept. */
  expires_at: Timestamp.optional(),
});
export type WriteClaim = z.infer<typeof WriteClaim>;

/** An earlier write, as a person is shown it. */
export const ShownWrite = Write.omit({ edited_from: true }).extend({
  run_id: Name,
  step_id: z.string(),
  reply: z.string().nullable().describe("The beginning of its result or its error."),
});
export type ShownWrite = z.infer<typeof ShownWrite>;
