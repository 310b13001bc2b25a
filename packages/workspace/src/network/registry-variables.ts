import type { Environment } from "@tercet/base";

const matcherOf = (names: string[]) => new RegExp(`^(${names.join("|")})$`, "i");

/** Matches the variables that hold the addresses of registries. */
export const REGISTRY_VARIABLE = matcherOf([
  ...["p?npm_config_registry", "npm_config_disturl", "bun_config_registry", "corepack_npm_registry"],
  "yarn_(registry|npm_registry_server)",
  ...["pip_((extra_)?index_url|find_links)", "uv_((extra_)?index_url|(default_)?index|find_links)"],
  ...["cargo_registries_\\w+_index", "goproxy", "gosumdb", "mvnw_repourl"],
]);

/** Matches the variables that name the certificates to trust. */
export const CERTIFICATE_VARIABLE = matcherOf([
  ...["ssl_cert_(file|dir)", "node_extra_ca_certs", "npm_config_cafile", "pip_cert"],
  ...["(requests|curl)_ca_bundle", "git_ssl_cainfo", "cargo_http_cainfo"],
]);

/** Matches the other variables that say how a registry is used. */
const OPTION_VARIABLE = matcherOf([
  ...["pip_trusted_host", "uv_(insecure_host|native_tls)", "yarn_unsafe_http_whitelist"],
  "corepack_integrity_keys",
  "go(private|noproxy|nosumdb|insecure)",
]);

const ADDRESS = /https?:\/\/[^\s,|]+/gi;

/** Drops the user, the password and the query of each address in a text, and any address that is not valid. */
export const withoutCredentials = (text: string) =>
  text
    // A password may hold any character that ends an address, so all is dropped up to the word's last @.
    .replace(/(:\/\/)(?![\w.-]+(:\d+)?\/)((?!:\/\/)\S)*@/g, "$1")
    .replace(ADDRESS, (address) => (URL.canParse(address) ? address.replace(/[?#].*/, "") : ""));

export const addressesIn = (text: string) =>
  (withoutCredentials(text).match(ADDRESS) ?? []).map((address) => new URL(address));

export const pickVariables = (env: Environment, ...patterns: RegExp[]): Record<string, string> =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value && patterns.some((pattern) => pattern.test(name)) ? [[name, withoutCredentials(value)]] : [],
    ),
  );

/** The variables of an environment that setup is given. */
export const registryVariablesOf = (env: Environment) =>
  pickVariables(env, REGISTRY_VARIABLE, CERTIFICATE_VARIABLE, OPTION_VARIABLE);
