import type { Environment } from "@tercet/bus";
import { InputError, isWorkspaceTool, type Recording, secretNamesIn } from "@tercet/contracts";
import { type Config, secretsOf, unresolvedVariablesOf } from "@tercet/runtime";

/** What the files of a run tell of its executors' secrets: their values, each with its name. */
interface SecretsInFiles {
  whole: Map<string, string>;
  lines: Map<string, string>;
}

/** Refuses to go on if any are named. A goal or a model can write a secret down, and only its value can find it there. */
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

/** Tool servers come only from a config, so a shell that has none cannot be using the services' own. */
export function refuseMissingConfig({ catalogues }: Recording, config: Config): void {
  const tools = Object.values(catalogues).flatMap((catalogue) => catalogue.tools);
  if (config.path === undefined && tools.some(({ name }) => !isWorkspaceTool(name)))
    throw new InputError(
      "The services have tool servers, and there is no config here to say what their secrets are. Give theirs with --config.",
    );
}

/** The secrets to hide in a recording, by value, and the names of those whose values cannot be had. */
export function secretsOfRecording(
  { journals }: Recording,
  { config, env, inFiles }: { config: Config; env: Environment; inFiles: SecretsInFiles },
): { secrets: Map<string, string>; missingNames: string[] } {
  const shellSecrets = secretsOf(config, env);
  // A value that is known already belongs to a setting, which may have the same name as a variable.
  const secretsOnlyInFiles = [...inFiles.whole].filter(([value]) => !shellSecrets.has(value));
  const completedEnv = {
    ...Object.fromEntries(secretsOnlyInFiles.map(([value, name]) => [name, value])),
    ...env,
  };
  const secrets = new Map([...inFiles.whole, ...secretsOf(config, completedEnv)]);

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
