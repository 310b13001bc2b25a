import { type Environment, valueAt } from "@tercet/base";
import { DEFAULT_BLUEPRINT, Milliseconds, Name, Prices } from "@tercet/contracts";
import type { AdmissionPolicy } from "@tercet/run";
import * as z from "zod";
import { loadBlueprints } from "../blueprints/load-blueprints.ts";
import { type Config, parseConfigSection } from "../config-file.ts";
import { DEFAULT_PRICES } from "../prices.ts";
import { parseSchedules, type Schedule } from "../schedules/schedule-config.ts";
import { HttpAddress, textWithVariables } from "../variables.ts";

const NoticeType = z.enum(["request_raised", "run_ended"]);
export type NoticeType = z.infer<typeof NoticeType>;

export interface Webhook {
  url: string;
  secret: string;
  events: NoticeType[];
}

/** The orchestrator's part of the config. */
export interface OrchestratorConfig extends AdmissionPolicy {
  /** The config sets `blueprints.default` itself. */
  hasOwnDefault: boolean;
  schedules: Map<string, Schedule>;
  webhooks: Map<string, Webhook>;
  /** How long a finished run is kept. */
  retentionMs: number;
}

/** The blueprints and prices, which need no environment variables. */
export function loadAdmissionPolicy(config: Config): AdmissionPolicy {
  const prices = {
    ...DEFAULT_PRICES,
    ...parseConfigSection(config, ["prices"], Prices, config.sections.prices),
  };
  return { blueprints: loadBlueprints(config, prices), prices };
}

export function loadOrchestratorConfig(config: Config, env: Environment): OrchestratorConfig {
  const { sections } = config;
  const policy = loadAdmissionPolicy(config);
  return {
    ...policy,
    hasOwnDefault: valueAt(sections.blueprints ?? null, [DEFAULT_BLUEPRINT]) !== undefined,
    schedules: parseSchedules(config, env, policy),
    webhooks: new Map(
      Object.entries(
        parseConfigSection(config, ["webhooks"], z.record(Name, webhookSchema(env)), sections.webhooks),
      ),
    ),
    retentionMs: parseConfigSection(config, ["retention"], Milliseconds, sections.retention ?? "30d"),
  };
}

const MIN_SECRET_LENGTH = 16;

export function webhookSchema(env: Environment) {
  const address = HttpAddress.refine(
    (url) => !new URL(url).username && !new URL(url).password,
    "must not hold a user or password; the signature proves the sender",
  );
  const secret = z
    .string()
    .min(MIN_SECRET_LENGTH, `must have at least ${MIN_SECRET_LENGTH} characters`)
    .regex(/^(?!whsec_)|^whsec_[A-Za-z0-9+/]+={0,2}$/, "must be base64 after whsec_");
  return z.strictObject({
    url: textWithVariables(env).pipe(address),
    secret: textWithVariables(env).pipe(secret),
    events: z.array(NoticeType).min(1).default(NoticeType.options),
  });
}
