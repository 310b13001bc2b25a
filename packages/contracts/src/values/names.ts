import * as z from "zod";

/** Run ids, step ids and other names become subject tokens, so they hold nothing that NATS reads. */
export const Name = z.string().regex(/^[A-Za-z0-9_-]{1,128}$/, "must be 1 to 128 letters, digits, - or _");

export const Text = z.string().regex(/\S/, "must not be empty");

export const Timestamp = z.iso.datetime();

export const Role = z.enum(["planner", "executor", "critic"]);
export type Role = z.infer<typeof Role>;

export const Service = z.enum(["orchestrator", ...Role.options]);
export type Service = z.infer<typeof Service>;

export const DEFAULT_SPECIALIST = "default";
export const DEFAULT_BLUEPRINT = "default";
