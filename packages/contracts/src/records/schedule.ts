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

/** What a run knows of the tick that started it. */
export const ScheduleTick = z.object({
  name: Name,
  tick_at: Timestamp,
  /** Of the repository that was fetched. */
  commit: z.string().optional(),
});
export type ScheduleTick = z.infer<typeof ScheduleTick>;

/** What became of a tick, or of a person's call to fire. */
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

/** Each schedule has one, which is replaced on condition that nobody else has. So each tick is decided once. */
export const ScheduleRecord = CronTiming.extend({
  /** Every tick up to this time has been dealt with. */
  through: Timestamp,
  /** The latest ones, oldest first. The last that has a run is always kept. */
  firings: z.array(Firing),
});
export type ScheduleRecord = z.infer<typeof ScheduleRecord>;
