import type { Environment } from "@tercet/bus";
import { readEnvironment, wholeNumber } from "@tercet/contracts";
import * as z from "zod";

const Settings = z.object({
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["trace", "debug", "info", "warn", "error", "fatal", "silent"]))
    .default("info"),
  TERCET_CONCURRENCY: wholeNumber(1).optional(),
  // Inside the 30 seconds that Kubernetes allows by default.
  TERCET_GRACE_MS: wholeNumber(0).default(25_000),
  TERCET_HEALTH_PORT: wholeNumber(1, 65_535).optional(),
});

export function settingsFrom(env: Environment): z.infer<typeof Settings> {
  return readEnvironment(Settings, env);
}
