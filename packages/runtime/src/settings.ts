import { DEFAULT_LEASE_MS, type Environment } from "@tercet/bus";
import { check, orThrow } from "@tercet/contracts";
import * as z from "zod";

const wholeNumber = (least: number) =>
  z.string().regex(/^\d+$/, "must be a whole number").transform(Number).pipe(z.number().min(least));

const Settings = z.object({
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["trace", "debug", "info", "warn", "error", "fatal", "silent"]))
    .default("info"),
  TERCET_CONCURRENCY: wholeNumber(1).optional(),
  TERCET_GRACE_MS: wholeNumber(0).default(25_000),
  TERCET_LEASE_MS: wholeNumber(100).default(DEFAULT_LEASE_MS),
});
export type Settings = z.infer<typeof Settings>;

/** An empty variable counts as unset, which is how compose files and shells pass "none". */
export function settingsFrom(env: Environment): Settings {
  const set = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  return orThrow(check(Settings, set), "The environment");
}
