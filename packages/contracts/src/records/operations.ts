import { JsonObject } from "@tercet/base";
import * as z from "zod";
import { Name, Service, Timestamp } from "../values/names.ts";
import { AccessRule } from "./access.ts";
import { ScheduleSettings } from "./schedule.ts";

/** A message that could not be handled, kept whole. */
export const DeadLetter = z.object({
  at: Timestamp,
  subject: z.string(),
  reason: z.string(),
  run_id: z.string().optional(),
  /** Set for a task or a report. */
  task_id: z.string().optional(),
  headers: z.record(z.string(), z.string()),
  body: z.string(),
  /** `base64` when the body is not UTF-8. */
  encoding: z.enum(["utf8", "base64"]),
});
export type DeadLetter = z.infer<typeof DeadLetter>;

/** A process announcing itself. The announcement expires unless it is repeated. */
export const Presence = z.object({
  service: Service,
  worker: z.string(),
  slots: z.int(),
  /** Absent for a service that calls no model. */
  has_model_credentials: z.boolean().optional(),
  /** The provider's fault that this worker is waiting out. */
  waiting_for_model: z.string().optional(),
  /** By queue: how many of its tasks wait for a model or a tool that is refusing calls or not answering. */
  held_up: z.record(z.string(), z.int()).optional(),
  /** The specialists that an executor serves. It has `slots` for each of them. */
  specialists: z.array(Name).optional(),
  /** The schedules in an orchestrator's config. */
  schedules: z.array(ScheduleSettings).optional(),
  /** The triggers that an orchestrator serves, each with the reason why it cannot read its stream, if there is one. */
  triggers: z.record(Name, z.object({ problem: z.string().optional() })).optional(),
  /** The blueprints in an orchestrator's config. */
  blueprints: z.array(Name).optional(),
  /** The JSON Schema of the input, for each of those blueprints that has one. */
  blueprint_inputs: z.record(Name, JsonObject).optional(),
  /** Whether an orchestrator's config sets `blueprints.default` itself. */
  has_own_default: z.boolean().optional(),
  /** An orchestrator's rules, which the gateway applies beside those of its own config. */
  access: z.record(Name, AccessRule).optional(),
  /** The events that each of an orchestrator's webhooks is told of. */
  webhooks: z.record(Name, z.array(z.string())).optional(),
  /** The tools that an executor has. */
  tools: z.array(z.string()).optional(),
  /** An executor's tool servers that have yet to list any tools. */
  unlisted_servers: z.array(z.string()).optional(),
  /** A hash of the config sections that this service reads. It is absent for a service that reads none. */
  config_hash: Name.optional(),
  /** How far its machine's clock is ahead of the bus's. */
  clock_skew_ms: z.number().optional(),
  /** Why its spans are not reaching their collector. */
  trace_export_failure: z.string().optional(),
  leaving: z.boolean(),
});
export type Presence = z.infer<typeof Presence>;

/** An orchestrator's note on a queued message. Its subject says what it means. */
export const HandlingNote = z.object({ worker: z.string() });
export type HandlingNote = z.infer<typeof HandlingNote>;

/** Tells the roles to do nothing more for a run. */
export const StopMarker = z.object({
  reason: z.string(),
  /** With this, the marker stops only the executors whose tasks do not have that message yet. */
  message_id: Name.optional(),
  /** With this, the marker stops only the tasks of a run that had started by then. A later run may have the same id. */
  erased_at: Timestamp.optional(),
});

/**
 * A run's next deadline or expiry. It is stored apart from the log, so that due runs can be found without reading
 * every log.
 */
export const DueTime = z.object({
  /** The log entry that this due time was worked out from. */
  log_sequence: z.number(),
  due_at: Timestamp.optional(),
});
export type DueTime = z.infer<typeof DueTime>;

/** A webhook call that has yet to be made. */
export const WebhookNotice = z.object({
  /** Every try at sending one event has the same id. */
  id: z.string(),
  /** The exact text that is sent and signed. */
  body: z.string(),
});
export type WebhookNotice = z.infer<typeof WebhookNotice>;
