import { type Environment, parseEnvironment, wholeNumberText } from "@tercet/base";
import * as z from "zod";

const Settings = z.object({
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["trace", "debug", "info", "warn", "error", "fatal", "silent"]))
    .default("info"),
  TERCET_CONCURRENCY: wholeNumberText(1).optional(),
  // Inside the 30 seconds that Kubernetes allows by default.
  TERCET_GRACE_MS: wholeNumberText(0).default(25_000),
  TERCET_HEALTH_PORT: wholeNumberText(1, 65_535).optional(),
});

export function serviceSettingsFrom(env: Environment): z.infer<typeof Settings> {
  return parseEnvironment(Settings, env);
}
