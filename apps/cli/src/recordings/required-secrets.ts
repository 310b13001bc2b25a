import { type Environment, InputError } from "@tercet/base";
import { type Config, loadSecrets, unresolvedVariablesOf } from "@tercet/config";
import type { Recording } from "@tercet/contracts";
import { isWorkspaceTool, secretNamesIn } from "@tercet/run";

/**
 * The executors' secrets that were found in a run's files. Each map goes from a secret's value to its name.
 */
interface SecretsInFiles {
  whole: Map<string, string>;
  lines: Map<string, string>;
}

/**
 * Throws if the value of any secret is missing. A goal or a model may have written a secret into any text,
 * where the secret can be found only by its value.
 */
export function refuseMissingSecrets(missingNames: string[]): void {
  if (missingNames.length === 0) return;
  throw new InputError(
    [
      `This shell lacks ${[...new Set(missingNames)].join(", ")}, so the config's secrets cannot be found and hidden. Nothing was written or sent.`,
      "Set each variable as the services have it, or to nothing if they do not have it, and use their config.",
      "A variable that holds no secret can be listed in its server's not_secret.",
    ].join("\n"),
  );
}

/**
 * Throws if the run had tool servers and this shell has no config. Tool servers come only from a config, so
 * this shell cannot have the config that the services used.
 */
export function refuseMissingConfig({ catalogues }: Recording, config: Config): void {
  const tools = Object.values(catalogues).flatMap((catalogue) => catalogue.tools);
  if (config.path === undefined && tools.some(({ name }) => !isWorkspaceTool(name)))
    throw new InputError(
      "The services have tool servers, and there is no config here to say what their secrets are. Give theirs with --config.",
    );
}

/**
 * Returns the secrets to hide in a recording, as a map from value to name, and the names of the secrets whose
 * values are not available.
 */
export function secretsOfRecording(
  { journals }: Recording,
  { config, env, inFiles }: { config: Config; env: Environment; inFiles: SecretsInFiles },
): { secrets: Map<string, string>; missingNames: string[] } {
  const shellSecrets = loadSecrets(config, env);
  // A value that the shell already knows belongs to a setting of the config. That setting may have the same
  // name as a variable, so the value must not be used to fill in the variable.
  const secretsOnlyInFiles = [...inFiles.whole].filter(([value]) => !shellSecrets.has(value));
  const completedEnv = {
    ...Object.fromEntries(secretsOnlyInFiles.map(([value, name]) => [name, value])),
    ...env,
  };
  const secrets = new Map([...inFiles.whole, ...loadSecrets(config, completedEnv)]);

  // The executors may have had another config, or a value for a variable that has a fallback here.
  const missingNames = unresolvedVariablesOf(config, completedEnv);
  const resolvedNames = new Set(secrets.values());
  for (const name of secretNamesIn(journals.flatMap(({ entries }) => entries))) {
    if (resolvedNames.has(name)) continue;
    const value = Object.hasOwn(env, name) && env[name]?.trim();
    if (value) secrets.set(value, name);
    else missingNames.push(name);
  }
  return { secrets: new Map([...inFiles.lines, ...secrets]), missingNames };
}
