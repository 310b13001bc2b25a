import { delimiter, resolve } from "node:path";
import type { Environment } from "@tercet/base";
import { writeCertificateBundle } from "./certificate-bundle.ts";
import { describeDestination } from "./hosts.ts";
import { exemptionsOf, findProxyVariable, type ProxyServer, tryParseProxy } from "./proxy-rules.ts";

/** Node reads the first of these, curl the next two, and Python's `requests` and git the last two. */
const BUNDLE_VARIABLES = [
  "NODE_EXTRA_CA_CERTS",
  "CURL_CA_BUNDLE",
  "SSL_CERT_FILE",
  "REQUESTS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
];

/** Other programs send even these to a proxy unless they are told not to. The last has a cloud's credentials. */
const LOCAL_HOSTS = ["localhost", "127.0.0.1", "::1", "169.254.169.254"];

/**
 * The proxy and certificate settings that a program which Tercet starts should have too. Programs disagree
 * about case, `ALL_PROXY` and default ports, so each setting is spelled out in full, and in both cases.
 */
export function networkVariablesOf(env: Environment): Record<string, string> {
  // The program may run in another folder.
  const certificates = [...BUNDLE_VARIABLES, "SSL_CERT_DIR"].flatMap((name) => {
    const paths = name === "SSL_CERT_DIR" ? env[name]?.split(delimiter) : [env[name]];
    const absolute = paths?.flatMap((path) => (path ? [resolve(path)] : [])).join(delimiter);
    return absolute ? [[name, absolute]] : [];
  });
  return { ...proxyVariablesOf(env), ...Object.fromEntries(certificates) };
}

/**
 * Gives `networkVariablesOf`, and points the certificate variables that are not set at one file of all the trusted
 * authorities. What the program's `own` variables set is left out, in both cases.
 */
export function prepareNetworkVariables(env: Environment, own: Environment = {}): Record<string, string> {
  const bundle = tryWriteBundle(env);
  const ownNames = new Set(Object.keys(own).map((name) => name.toUpperCase()));
  // One variable can outrank another, so a program that has any setting of a kind gets no additions of that kind.
  const hasOwnAuthorities = [...BUNDLE_VARIABLES, "SSL_CERT_DIR"].some((name) => ownNames.has(name));
  const bundles = bundle && !hasOwnAuthorities ? BUNDLE_VARIABLES.map((name) => [name, bundle]) : [];
  const variables = Object.entries<string>({ ...Object.fromEntries(bundles), ...networkVariablesOf(env) });
  if (ownNames.has("ALL_PROXY")) for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) ownNames.add(name);
  return Object.fromEntries(variables.filter(([name]) => !ownNames.has(name.toUpperCase())));
}

/** A program that needs no network must start in any case. One that does reports the variable's mistake itself. */
function tryWriteBundle(env: Environment): string | undefined {
  try {
    return writeCertificateBundle(env);
  } catch {
    return undefined;
  }
}

function proxyVariablesOf(env: Environment): Record<string, string> {
  const proxies = (["http", "https"] as const).flatMap((scheme) => {
    const variable = findProxyVariable(scheme, env);
    if (!variable) return [];
    const proxy = tryParseProxy(variable, env);
    // A value that is not valid is passed on too, so that the program does not quietly go around the proxy.
    return [{ name: `${scheme}_proxy`, value: proxy ? addressOf(proxy) : (env[variable] ?? ""), proxy }];
  });
  const exemptions = exemptionsOf(env);
  if (proxies.length === 0 && exemptions.length === 0) return {};
  const noProxy = exemptions.includes("*") ? "*" : [...new Set([...exemptions, ...LOCAL_HOSTS])].join(",");
  const inBothCases = [...proxies, { name: "no_proxy", value: noProxy }].flatMap(({ name, value }) => [
    [name, value],
    [name.toUpperCase(), value],
  ]);
  // With this variable, Node does not even start unless it can use every proxy.
  const suitsNode = proxies.length > 0 && proxies.every(({ proxy }) => proxy?.scheme.startsWith("http"));
  return { ...Object.fromEntries(inBothCases), ...(suitsNode && { NODE_USE_ENV_PROXY: "1" }) };
}

function addressOf(proxy: ProxyServer): string {
  const login = proxy.username || proxy.password ? `${proxy.username}:${proxy.password}@` : "";
  return `${proxy.scheme}://${login}${describeDestination(proxy)}`;
}
