import { type Environment, InputError, valueAt } from "@tercet/base";
import {
  type AccessRule,
  type Blueprint,
  DEFAULT_BLUEPRINT,
  Milliseconds,
  Name,
  Prices,
} from "@tercet/contracts";
import type { AdmissionPolicy } from "@tercet/run";
import * as z from "zod";
import { loadBlueprints } from "../blueprints/load-blueprints.ts";
import { type Config, parseConfigSection } from "../config-file.ts";
import { DEFAULT_PRICES } from "../prices.ts";
import { parseSchedules, type Schedule } from "../schedules/schedule-config.ts";
import { withServerName } from "../servers/server-names.ts";
import { HttpAddress, textWithVariables } from "../variables.ts";
import { providerPricesOf } from "./provider-config.ts";
import { loadAccessRules, loadScopeLimits, type ScopeLimit } from "./sharing-config.ts";
import { loadTriggers, type Trigger } from "./trigger-config.ts";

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
  triggers: Map<string, Trigger>;
  webhooks: Map<string, Webhook>;
  scopeLimits: ScopeLimit[];
  access: Map<string, AccessRule>;
  /** How long a finished run is kept. */
  retentionMs: number;
}

/** The blueprints and prices, which need no environment variables. */
export function loadAdmissionPolicy(config: Config): AdmissionPolicy {
  const prices = {
    ...DEFAULT_PRICES,
    ...parseConfigSection(config, ["prices"], Prices, config.sections.prices),
    ...providerPricesOf(config),
  };
  const blueprints = [...loadBlueprints(config, prices)];
  return { blueprints: new Map(blueprints.map(([name, one]) => [name, withServerNames(name, one)])), prices };
}

/** A gate that names a server as another client's file does must hold for that server's tools. */
function withServerNames(blueprintName: string, blueprint: Blueprint): Blueprint {
  function renamedPattern(written: string): string {
    const pattern = withServerName(written);
    const [server = ""] = pattern.split("__");
    if (!/\/|\w\./.test(server)) return pattern;
    throw new InputError(
      `Blueprint ${blueprintName} names ${written}, but no tool has a dot or a slash in its name. Write the server's whole name before __, or the name that tercet tools shows.`,
    );
  }
  const renamed = <T extends { tools?: string[] }>(part: T): T =>
    part.tools ? { ...part, tools: part.tools.map(renamedPattern) } : part;
  const { approvals, executor, specialists } = blueprint;
  return {
    ...renamed(blueprint),
    approvals: renamed(approvals),
    executor: renamed(executor),
    specialists: Object.fromEntries(Object.entries(specialists).map(([name, one]) => [name, renamed(one)])),
  };
}

export function loadOrchestratorConfig(config: Config, env: Environment): OrchestratorConfig {
  const { sections } = config;
  const policy = loadAdmissionPolicy(config);
  return {
    ...policy,
    hasOwnDefault: valueAt(sections.blueprints ?? null, [DEFAULT_BLUEPRINT]) !== undefined,
    schedules: parseSchedules(config, env, policy),
    triggers: loadTriggers(config, policy),
    webhooks: new Map(
      Object.entries(
        parseConfigSection(config, ["webhooks"], z.record(Name, webhookSchema(env)), sections.webhooks),
      ),
    ),
    scopeLimits: loadScopeLimits(config),
    access: loadAccessRules(config),
    retentionMs: parseConfigSection(config, ["retention"], Milliseconds, sections.retention ?? "30d"),
  };
}

const MIN_SECRET_LENGTH = 16;
const PREFIXED_SECRET = /^whsec_([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?$/;
const BASE64_ADVICE =
  'must be base64, with or without whsec_ before it, or the libraries of Standard Webhooks cannot read it. To keep the key that a receiver already has, use what this prints: echo whsec_$(printf %s "$OLD_SECRET" | openssl base64 -A)';
const PREFIXED_ADVICE = "must be standard base64 after whsec_, with + for - and / for _";

/**
 * Whether the libraries of Standard Webhooks can decode this secret. The strictest take only exact base64, which a phrase
 * such as `supersecretwebhook` is not. The prefix shows that base64 was meant, so its padding may be left out.
 */
function isBase64Secret(secret: string): boolean {
  return PREFIXED_SECRET.test(secret) || Buffer.from(secret, "base64").toString("base64") === secret.trim();
}

export function webhookSchema(env: Environment) {
  const address = HttpAddress.refine(
    (url) => !new URL(url).username && !new URL(url).password,
    "must not hold a user or password; the signature proves the sender",
  );
  const secret = z
    .string()
    // Tools wrap long base64 in lines, and a secret from a file ends in a line break.
    .overwrite((text) => (text.startsWith("whsec_") ? text.replace(/\s/g, "") : text))
    .min(MIN_SECRET_LENGTH, `must have at least ${MIN_SECRET_LENGTH} characters`)
    .refine(isBase64Secret, {
      error: ({ input }) => (String(input).startsWith("whsec_") ? PREFIXED_ADVICE : BASE64_ADVICE),
    });
  return z.strictObject({
    url: textWithVariables(env).pipe(address),
    secret: textWithVariables(env).pipe(secret),
    events: z.array(NoticeType).min(1).default(NoticeType.options),
  });
}
