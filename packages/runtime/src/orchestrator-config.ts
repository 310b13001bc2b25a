import type { Environment } from "@tercet/bus";
import { DEFAULT_PRICES, Milliseconds, Name, Prices, type Terms } from "@tercet/contracts";
import * as z from "zod";
import { blueprintsIn } from "./blueprint-config.ts";
import { type Config, readPart } from "./config.ts";
import { expanded, HttpAddress } from "./expansion.ts";
import { type Schedule, schedulesIn } from "./schedule-config.ts";

const NoticeType = z.enum(["request_raised", "run_ended"]);
export type NoticeType = z.infer<typeof NoticeType>;

export interface Webhook {
  url: string;
  secret: string;
  events: NoticeType[];
}

/** The orchestrator's part of the config. */
export interface OrchestratorConfig extends Terms {
  schedules: Map<string, Schedule>;
  webhooks: Map<string, Webhook>;
  /** How long a finished run is kept. */
  retentionMs: number;
}

/** The part that needs nothing from the environment. */
export function termsIn(config: Config): Terms {
  const prices = { ...DEFAULT_PRICES, ...readPart(config, ["prices"], Prices, config.parts.prices) };
  return { blueprints: blueprintsIn(config, prices), prices };
}

export function orchestrationIn(config: Config, env: Environment): OrchestratorConfig {
  const { parts } = config;
  const terms = termsIn(config);
  return {
    ...terms,
    schedules: schedulesIn(config, env, terms),
    webhooks: new Map(
      Object.entries(readPart(config, ["webhooks"], z.record(Name, webhook(env)), parts.webhooks)),
    ),
    retentionMs: readPart(config, ["retention"], Milliseconds, parts.retention ?? "30d"),
  };
}

const MIN_SECRET_LENGTH = 16;

export function webhook(env: Environment) {
  const address = HttpAddress.refine(
    (url) => !new URL(url).username && !new URL(url).password,
    "must not hold a user or password; the signature proves the sender",
  );
  const secret = z
    .string()
    .min(MIN_SECRET_LENGTH, `must have at least ${MIN_SECRET_LENGTH} characters`)
    .regex(/^(?!whsec_)|^whsec_[A-Za-z0-9+/]+={0,2}$/, "must be base64 after whsec_");
  return z.strictObject({
    url: expanded(env).pipe(address),
    secret: expanded(env).pipe(secret),
    events: z.array(NoticeType).min(1).default(NoticeType.options),
  });
}
