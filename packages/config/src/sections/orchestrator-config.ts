import { type Environment, InputError } from "@tercet/base";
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
import { loadBlueprints, namesBlueprint } from "../blueprints/load-blueprints.ts";
import { type Config, parseConfigSection } from "../config-file.ts";
import { DEFAULT_PRICES } from "../prices.ts";
import { parseSchedules, type Schedule } from "../schedules/schedule-config.ts";
import { withServerName } from "../servers/server-names.ts";
import { providerPricesOf } from "./provider-config.ts";
import { loadAccessRules, loadScopeLimits, type ScopeLimit } from "./sharing-config.ts";
import { loadTriggers, type Trigger } from "./trigger-config.ts";
import { type Webhook, webhookSchema } from "./webhook-config.ts";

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

export const loadRetentionMs = (config: Config): number =>
  parseConfigSection(config, ["retention"], Milliseconds, config.sections.retention ?? "30d");

export function loadOrchestratorConfig(config: Config, env: Environment): OrchestratorConfig {
  const { sections } = config;
  const policy = loadAdmissionPolicy(config);
  return {
    ...policy,
    hasOwnDefault: namesBlueprint(config, DEFAULT_BLUEPRINT),
    schedules: parseSchedules(config, env, policy),
    triggers: loadTriggers(config, policy),
    webhooks: new Map(
      Object.entries(
        parseConfigSection(config, ["webhooks"], z.record(Name, webhookSchema(env)), sections.webhooks),
      ),
    ),
    scopeLimits: loadScopeLimits(config),
    access: loadAccessRules(config),
    retentionMs: loadRetentionMs(config),
  };
}
