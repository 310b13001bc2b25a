import { existsSync, statSync } from "node:fs";
import { type Environment, type Json, type JsonObject, quote, valueAt } from "@tercet/base";
import type { Config } from "../config-file.ts";
import { dataDirOf, localStackSecretPaths } from "../data-folder.ts";
import { readTextFile } from "../files/text.ts";
import { passwordVariablesOf } from "../servers/editor-variables.ts";
import { isInUse, type OnUnusableFile, readEnvFile, readServerEntries } from "../servers/server-entries.ts";
import { VARIABLE_REFERENCE } from "../variables.ts";
import {
  candidatesIn,
  entriesOf,
  isNameOfSecret,
  PATH,
  probeIsSecret,
  proxyPasswordsIn,
  SHORTEST_PASSWORD,
  settingsOf,
  withoutScheme,
} from "./secret-candidates.ts";
import { isWeakSecret } from "./weak-secrets.ts";

const CREDENTIAL_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "ANTHROPIC_FOUNDRY_API_KEY",
  "AWS_BEARER_TOKEN_BEDROCK",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
  "NATS_PASSWORD",
  "NATS_TOKEN",
];

const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [
  name.toLowerCase(),
  name,
]);

const HEADERS_VARIABLE = "ANTHROPIC_CUSTOM_HEADERS";
const SEED_FILE_VARIABLES = ["NATS_NKEY", "NATS_CREDS"];
const GATEWAY_TOKEN = "gateway.token";
const SEED = /\bSU[A-Z2-7]{56}\b/;
const PROVIDER_PREFIX = "providers.";
/** A long run of letters and digits with both in it, as in most keys and in few settings. */
const RANDOM_RUN = /(?=[a-z]{0,15}\d)(?=\d{0,15}[a-z])[a-z\d]{16}/i;

const OWN_CREDENTIALS = [
  ...CREDENTIAL_VARIABLES,
  ...PROXY_VARIABLES,
  HEADERS_VARIABLE,
  ...SEED_FILE_VARIABLES,
  GATEWAY_TOKEN,
];

/** Whether the secret of this name belongs to the service, and to none of its tool servers. */
export const isOwnCredential = (name: string) =>
  OWN_CREDENTIALS.includes(name) || name.startsWith(PROVIDER_PREFIX);

/**
 * The config's secrets, as far as this environment can resolve them and read the config's other files. By value, each
 * with a name to show in its place.
 */
export function loadSecrets(config: Config, env: Environment): Map<string, string> {
  const providers = Object.entries(providersIn(config)).flatMap(([name, provider]) =>
    [...secretsOf(provider, env).keys()].map((value) => [value, name] as const),
  );
  return new Map([...providers, ...loadServerSecrets(readSecretHolders(config, env), env)]);
}

/** One for each secret that could be ordinary text. A name is left out if it would give the secret away. */
export function loadWeakSecretWarnings(config: Config, env: Environment): string[] {
  const groups = Object.entries(readSecretHolders(config, env)).map(([owner, holder]) => ({
    owner,
    secrets: secretsOf(holder, env),
  }));
  const warnings = [...groups, { owner: "the environment", secrets: loadServerSecrets({}, env) }].flatMap(
    ({ owner, secrets }) =>
      [...secrets].flatMap(([value, name]) => {
        if (!isWeakSecret(value)) return [];
        const isSafe = (text: string) => !text.toLowerCase().includes(value.toLowerCase());
        const which = `${isSafe(name) ? `The secret ${quote(name)}` : "A secret"} of ${isSafe(owner) ? owner : "the config"}`;
        return `${which} is weak: it could be ordinary text. It is hidden only where it stands as a credential, so a model may see it elsewhere. Choose a long random value.`;
      }),
  );
  return [...new Set(warnings)];
}

/**
 * The variables and files that may hold secrets of the config, and that this environment lacks. A variable with a
 * fallback is rarely a secret, so it counts only if its name or its setting's says so.
 */
export function unresolvedVariablesOf(config: Config, env: Environment): string[] {
  const missingFiles: string[] = [];
  const holders = readSecretHolders(config, env, (_error, file) => missingFiles.push(file));
  const needed = Object.values(holders)
    .filter(({ disabled }) => disabled !== true)
    .flatMap((holder) =>
      settingsOf(holder).flatMap((setting) =>
        [...setting.value.matchAll(VARIABLE_REFERENCE)].flatMap(([written, variable = "", fallback]) => {
          const names = [setting.name, variable];
          // A setting's name in not_secret lets only its whole value be shown.
          const exempting = written === setting.value ? names : [variable];
          if (exempting.some((name) => exemptNamesOf(holder).includes(name))) return [];
          return fallback === undefined || names.some(isNameOfSecret) ? [variable] : [];
        }),
      ),
    );
  return [...missingFiles, ...[...new Set(needed)].filter((name) => env[name] === undefined)];
}

const exemptNamesOf = ({ not_secret }: JsonObject) => (Array.isArray(not_secret) ? not_secret : []);

/** The servers, and in a server's shape the webhooks and the schedules' repositories. None has been checked yet. */
function readSecretHolders(
  config: Config,
  env: Environment,
  onUnusable: OnUnusableFile = () => {},
): Record<string, JsonObject> {
  const { sections } = config;
  const webhooks = entriesOf(sections.webhooks).map(([name, hook]) => [
    `webhooks.${name}`,
    {
      url: valueAt(hook, ["url"]) ?? "",
      env: { [`webhooks.${name}.secret`]: valueAt(hook, ["secret"]) ?? "" },
    },
  ]);
  const repositories = entriesOf(sections.schedules).map(([name, schedule]) => [
    `schedules.${name}`,
    { args: [valueAt(schedule, ["workspace", "repository"]) ?? ""] },
  ]);
  const servers = new Map<string, JsonObject>();
  for (const entry of readServerEntries(config, env, onUnusable)) {
    // A disabled server's secrets are still in its file, and it may have the name of a server that is in use.
    servers.set(servers.has(entry.name) ? `${entry.name} (${servers.size})` : entry.name, {
      ...entry.settings,
      disabled: !isInUse(entry),
      envFile: readEnvFile(entry, env, isInUse(entry) ? onUnusable : () => {}),
      passwords: passwordVariablesOf(entry.file),
    });
  }
  return Object.fromEntries([...webhooks, ...repositories, ...servers]);
}

/** In a server's shape. Their secrets are sent only to the provider, so no command needs them in order to hide them. */
function providersIn({ sections }: Config): Record<string, JsonObject> {
  return Object.fromEntries(
    entriesOf(sections.providers).map(([name, provider]) => [
      `${PROVIDER_PREFIX}${name}`,
      {
        url: valueAt(provider, ["base_url"]) ?? "",
        headers: valueAt(provider, ["headers"]) ?? {},
        env: { api_key: valueAt(provider, ["api_key"]) ?? "" },
      },
    ]),
  );
}

function secretsOf(holder: JsonObject, env: Environment): Map<string, string> {
  const secrets = new Map<string, string>();
  const exempt = exemptNamesOf(holder);
  const all = settingsOf(holder).flatMap((setting) => candidatesIn(setting, env));
  const shown = all.filter(({ name }) => exempt.includes(name)).map(({ value }) => value);
  const secretNames = namesOfSecretsIn(holder);
  for (const { name, value, mayGuess } of all) {
    const bare = withoutScheme(value);
    const isSecret = secretNames.includes(name)
      ? bare.length >= SHORTEST_PASSWORD
      : probeIsSecret(name, bare, { mayGuess });
    if (isSecret && !shown.includes(value)) secrets.set(bare, name);
  }
  return secrets;
}

/**
 * The names that hold a secret though they may not say so: an editor's passwords, and the random values of an `envFile`.
 * Such a file often holds all the settings of a project, so length alone shows nothing there.
 */
function namesOfSecretsIn({ passwords, envFile }: JsonObject): Json[] {
  const random = entriesOf(envFile).filter(
    ([, value]) => RANDOM_RUN.test(String(value)) && !PATH.test(String(value)),
  );
  return [...(Array.isArray(passwords) ? passwords : []), ...random.map(([name]) => name)];
}

/** The values in these servers' settings that must never be shown, and the service's own credentials. */
export function loadServerSecrets(
  servers: Record<string, JsonObject>,
  env: Environment,
): Map<string, string> {
  const secrets = new Map(Object.values(servers).flatMap((server) => [...secretsOf(server, env)]));
  for (const [name, value = ""] of readOwnCredentials(env)) if (value.length >= 12) secrets.set(value, name);
  for (const name of PROXY_VARIABLES)
    for (const password of proxyPasswordsIn(env[name] ?? "")) secrets.set(password, name);
  for (const line of env[HEADERS_VARIABLE]?.split("\n") ?? []) {
    const [, header = "", value = ""] = /^([^:]*):(.*)$/s.exec(line) ?? [];
    const bare = withoutScheme(value);
    if (probeIsSecret(header.trim(), bare, { mayGuess: false })) secrets.set(bare, HEADERS_VARIABLE);
  }
  return secrets;
}

/** Those in files too, since a tool that may read the project's folder can read a local stack's. */
function readOwnCredentials(env: Environment): [name: string, value?: string][] {
  const local = localStackSecretPaths(dataDirOf(env));
  // A pipe can be read only once, and the connection needs it.
  const readTextIfFile = (path = "") =>
    existsSync(path) && statSync(path).isFile() ? readTextFile(path).trim() : "";
  const seedFiles: Environment = { ...env, NATS_NKEY: env.NATS_NKEY || local.busSeed };
  return [
    ...CREDENTIAL_VARIABLES.map((name): [string, string?] => [name, env[name]?.trim()]),
    ...SEED_FILE_VARIABLES.map((name): [string, string?] => [
      name,
      SEED.exec(readTextIfFile(seedFiles[name]))?.[0],
    ]),
    [GATEWAY_TOKEN, readTextIfFile(local.gatewayToken)],
  ];
}
