import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "@tercet/base";
import type { AllowedHost, WorkspaceSettings } from "@tercet/config";
import { homeOf } from "@tercet/config";
import { destinationOf } from "@tercet/network";
import { addressesIn, pickVariables, REGISTRY_VARIABLE, registryVariablesOf } from "./registry-variables.ts";
import {
  cargoSettingsOf,
  goSettingsOf,
  mavenSettingsOf,
  npmSettingsOf,
  pipSettingsOf,
  type RegistrySettings,
} from "./settings-formats.ts";

/** The registries that this service is set up to use. A workspace's files have no say, as a model writes those. */
export interface ConfiguredRegistries {
  hosts: AllowedHost[];
  variables: Record<string, string>;
  /** The texts of settings files, by their paths as the command's shell expands them. */
  files: Record<string, string>;
  unreadableFiles: string[];
}

interface SettingsFile {
  path: string | undefined;
  parse(text: string): RegistrySettings;
  copyTo?: string;
  /** Otherwise its text takes the place of an earlier file's. */
  addsToCopy?: boolean;
}

/** Where two files have the same setting, the later file counts. */
function listUserFiles(env: Environment): SettingsFile[] {
  const home = homeOf(env);
  const [config, cargo] = [
    env.XDG_CONFIG_HOME || join(home, ".config"),
    env.CARGO_HOME || join(home, ".cargo"),
  ];
  const npmrc = env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(home, ".npmrc");
  const pip = [
    "/etc/pip.conf",
    join(home, ".pip/pip.conf"),
    join(config, "pip/pip.conf"),
    env.PIP_CONFIG_FILE,
  ];
  return [
    ...["/etc/npmrc", join(process.execPath, "../../etc/npmrc"), env.npm_config_globalconfig, npmrc].map(
      (path) => ({ path, parse: npmSettingsOf, copyTo: "$HOME/.npmrc", addsToCopy: true }),
    ),
    ...pip.map((path) => ({ path, parse: pipSettingsOf })),
    { path: join(config, "go/env"), parse: goSettingsOf },
    ...["config.toml", "config"].map((name) => ({
      path: join(cargo, name),
      parse: cargoSettingsOf,
      copyTo: `\${CARGO_HOME:-$HOME/.cargo}/config.toml`,
    })),
    ...[
      "/etc/maven/settings.xml",
      env.MAVEN_HOME && join(env.MAVEN_HOME, "conf/settings.xml"),
      join(home, ".m2/settings.xml"),
    ].map((path) => ({ path, parse: mavenSettingsOf, copyTo: "$HOME/.m2/settings.xml" })),
  ];
}

export async function readConfiguredRegistries(
  settings: WorkspaceSettings,
  env: Environment,
): Promise<ConfiguredRegistries> {
  const found: ConfiguredRegistries = { hosts: [], variables: {}, files: {}, unreadableFiles: [] };
  const addresses: string[] = [];
  for (const { path, parse, copyTo, addsToCopy } of settings.isLocalStack ? listUserFiles(env) : []) {
    const text = path && (await readFile(path, "utf8").catch(() => undefined));
    if (!text) continue;
    try {
      const parsed = parse(text);
      Object.assign(found.variables, parsed.variables);
      addresses.push(...(parsed.addresses ?? []));
      if (copyTo && parsed.text)
        found.files[copyTo] = (addsToCopy ? (found.files[copyTo] ?? "") : "") + parsed.text;
    } catch {
      // A parser's message quotes the file, which may hold a token.
      found.unreadableFiles.push(path);
    }
  }
  Object.assign(found.variables, registryVariablesOf(env));
  addresses.push(...Object.values(pickVariables({ ...found.variables, ...settings.env }, REGISTRY_VARIABLE)));
  const hosts = addresses.flatMap(addressesIn).map(destinationOf);
  return { ...found, hosts: hosts.filter(({ host }) => !host.includes("*")) };
}
