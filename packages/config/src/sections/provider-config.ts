import type { Environment } from "@tercet/base";
import * as z from "zod";
import { type Config, parseConfigSection } from "../config-file.ts";

const Provider = z.strictObject({ type: z.literal("anthropic") });
export type Provider = z.infer<typeof Provider>;
export type Providers = Record<string, Provider>;

export function loadProviders(config: Config, _env: Environment): Providers {
  return parseConfigSection(config, ["providers"], z.record(z.string(), Provider), config.sections.providers);
}
