import * as z from "zod";
import { Name, Timestamp } from "../values/names.ts";

/** When a schedule's runs start. */
export const CronTiming = z.object({ cron: z.string(), timezone: z.string() });
export type CronTiming = z.infer<typeof CronTiming>;

/** A schedule as an orchestrator announces it. */
export const ScheduleSettings = CronTiming.extend({
  name: Name,
  overlap: z.enum(["skip", "allow"]),
  missed: z.enum(["latest", "skip"]),
});
export type ScheduleSettings = z.infer<typeof ScheduleSettings>;

/** The schedule and the tick that started a run. */
export const ScheduleTick = z.object({
  name: Name,
  tick_at: Timestamp,
  /** The commit that was fetched from the schedule's repository. */
  commit: z.string().optional(),
});
export type ScheduleTick = z.infer<typeof ScheduleTick>;

/** What became of one tick of a schedule, or of one `fire` command from a person. */
export const Firing = z.object({
  command_id: Name,
  tick_at: Timestamp,
  decided_at: Timestamp,
  /** Absent for a tick. */
  principal: z.string().optional(),
  outcome: z.enum(["starting", "started", "skipped", "missed"]),
  run_id: Name.optional(),
  /** Why there is no run. */
  reason: z.string().optional(),
});
export type Firing = z.infer<typeof Firing>;

/**
 * The stored state of one schedule. It is replaced by a conditional write, so only one orchestrator decides about each
 * tick.
 */
export const ScheduleRecord = CronTiming.extend({
  /** Every tick up to this time has been dealt with. */
  through: Timestamp,
  /** The latest firings, oldest first. The last firing that started a run is always kept. */
  firings: z.array(Firing),
});
export type ScheduleRecord = z.infer<typeof ScheduleRecord>;
