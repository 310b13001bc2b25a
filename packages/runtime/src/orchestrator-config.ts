import { resolve } from "node:path";
import type { Environment } from "@tercet/bus";
import {
  Blueprint,
  check,
  DEFAULT_BLUEPRINT,
  DEFAULT_PRICES,
  findPriceProblems,
  Json,
  Milliseconds,
  Name,
  orThrow,
  Prices,
  valueAt,
} from "@tercet/contracts";
import * as z from "zod";
import { type Config, readPart } from "./config.ts";
import { expanded, HttpAddress } from "./expansion.ts";
import { parseStructured, readTextFile } from "./files.ts";

const NoticeType = z.enum(["request_raised", "run_ended"]);
export type NoticeType = z.infer<typeof NoticeType>;

export interface Webhook {
  url: string;
  secret: string;
  events: NoticeType[];
}

/** The orchestrator's part of the config. */
export interface OrchestratorConfig {
  /** There is always a default one. */
  blueprints: Map<string, Blueprint>;
  prices: Prices;
  webhooks: Map<string, Webhook>;
  /** How long a finished run is kept. */
  retentionMs: number;
}

export function orchestrationIn(config: Config, env: Environment): OrchestratorConfig {
  const { parts } = config;
  const prices = { ...DEFAULT_PRICES, ...readPart(config, ["prices"], Prices, parts.prices) };
  const named = {
    [DEFAULT_BLUEPRINT]: {},
    ...readPart(config, ["blueprints"], z.record(Name, Json), parts.blueprints),
  };
  return {
    blueprints: new Map(
      Object.entries(named).map(([name, given]) => [name, readBlueprint(config, { name, given, prices })]),
    ),
    prices,
    webhooks: new Map(
      Object.entries(readPart(config, ["webhooks"], z.record(Name, webhook(env)), parts.webhooks)),
    ),
    retentionMs: readPart(config, ["retention"], Milliseconds, parts.retention ?? "30d"),
  };
}

function readBlueprint(
  config: Config,
  { name, given, prices }: { name: string; given: Json; prices: Prices },
): Blueprint {
  const file = typeof given === "string" ? resolve(config.folder, given) : undefined;
  const source = Json.parse((file ? parseStructured(readTextFile(file).text, file) : given) ?? {});
  const blueprint = file
    ? orThrow(check(Blueprint, source), file)
    : readPart(config, ["blueprints", name], Blueprint, source);
  // A limit that someone wrote down is not left unenforced. The default one gets a warning on each run.
  const isLimited = valueAt(source, ["limits", "max_cost_usd"]) !== undefined;
  const problems = isLimited ? findPriceProblems(blueprint, prices) : [];
  return problems.length === 0 ? blueprint : orThrow({ ok: false, problems }, `The blueprint ${name}`);
}

const MIN_SECRET_LENGTH = 16;

function webhook(env: Environment) {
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
