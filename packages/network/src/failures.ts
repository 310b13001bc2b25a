import { errorCodeOf, escapeControlCharacters, excerpt, InputError } from "@tercet/base";
import { ConnectError, causesOf, FetchError, ProxyRefusalError } from "./errors.ts";
import { describeDestination, destinationOf, isLocal } from "./hosts.ts";
import { describeProxy, findProxy, type ProxyServer } from "./proxy-rules.ts";

const LONGEST_REASON = 300;

/** Whether a failure of `proxiedFetch`, or an error that it caused, proves that no server got the request. */
export function wasNeverSent(error: unknown): boolean {
  const causes = causesOf(error);
  const hop = causes.find((cause) => cause instanceof FetchError)?.hop;
  // A server that redirects may have acted on the request first.
  if (!hop || hop.followsRedirect) return false;
  return causes.some((cause) =>
    [ConnectError, ProxyRefusalError, InputError].some((kind) => cause instanceof kind),
  );
}

/**
 * Says in whole sentences why a request to this address got no answer, and what to try. It names hosts and
 * ports only, because the other parts of an address may hold secrets.
 */
export function describeConnectionFailure(error: unknown, address: string | URL): string {
  const causes = causesOf(error);
  const hop = causes.find((cause) => cause instanceof FetchError)?.hop;
  const url = new URL(hop?.origin ?? address);
  const server = hop?.followsRedirect
    ? `${url.host}, to which ${new URL(address).host} redirected,`
    : url.host;
  const mistake = causes.find((cause) => cause instanceof InputError);
  if (mistake) return `${server} could not be reached. ${mistake.message}`;

  const proxy = hop ? hop.proxy : findProxyIfValid(url);
  const { reason, advice } = explain(causes, url, proxy);
  const route = proxy ? ` through ${describeProxy(proxy)}` : "";
  const outcome = wasNeverSent(error) ? "could not be reached" : "did not answer";
  return escapeControlCharacters(`${server} ${outcome}${route}: ${reason}. ${advice}`.trim());
}

interface Explanation {
  reason: string;
  advice: string;
}

function explain(causes: Error[], url: URL, proxy: ProxyServer | undefined): Explanation {
  const refusal = causes.find((cause) => cause instanceof ProxyRefusalError);
  if (refusal && proxy)
    return { reason: refusal.message, advice: adviceOnRefusal(refusal.status, url, proxy) };

  const isAboutProxy = causes.some((cause) => cause instanceof ConnectError && cause.isAboutProxy);
  const peer = isAboutProxy ? "the proxy" : "the server";
  const code = causes.map(codeOf).findLast(Boolean) ?? "";
  const checkAddress = isAboutProxy
    ? `Check ${proxy?.variable}, or list ${url.hostname} in NO_PROXY if it needs no proxy.`
    : `Check the address, and that the server is running.${adviceOnMissingProxy(url, proxy)}`;
  const trust =
    "If your company signs it, set NODE_EXTRA_CA_CERTS to a PEM file of that certificate authority.";
  const explanations: [codes: RegExp, reason: string, advice: string][] = [
    [/^(ENOTFOUND|EAI_\w+)$/, `${peer}'s name was not found`, checkAddress],
    [/^ECONNREFUSED$/, `${peer} refused the connection`, checkAddress],
    [/^(ENETUNREACH|EHOSTUNREACH)$/, `there is no route to ${peer}`, checkAddress],
    [/^(ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/, `the connection to ${peer} timed out`, checkAddress],
    [/^(UND_ERR_(HEADERS|BODY)_TIMEOUT|TimeoutError)$/, "the request timed out", checkAddress],
    [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, `${peer} closed the connection`, checkAddress],
    [
      /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|^CERT_UNTRUSTED$/,
      `${peer}'s certificate is not trusted`,
      trust,
    ],
    [
      /^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/,
      `${peer}'s certificate is not valid today`,
      "Check this machine's clock, or have the certificate renewed.",
    ],
    [
      /^ERR_TLS_CERT_ALTNAME_INVALID$/,
      `${peer}'s certificate is for another name`,
      "Use a name that the certificate lists.",
    ],
    [
      /^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/,
      `${peer} does not speak TLS`,
      `Check whether ${isAboutProxy ? proxy?.variable : "the address"} should begin with http://.`,
    ],
    [
      /^HPE_INVALID_CONSTANT$/,
      `${peer} does not speak HTTP`,
      `Check the scheme and the port of ${isAboutProxy ? proxy?.variable : "the address"}.`,
    ],
  ];
  const [, reason, advice = checkAddress] = explanations.find(([codes]) => codes.test(code)) ?? [];
  if (reason) return { reason: `${reason} (${code})`, advice };
  const message = causes.map((cause) => cause.message).findLast(Boolean) ?? "no reason was given";
  return { reason: excerpt(withoutAddresses(message), LONGEST_REASON).replace(/[.\s]+$/, ""), advice };
}

function adviceOnRefusal(status: number, url: URL, proxy: ProxyServer): string {
  const { variable, scheme, username } = proxy;
  // tinyproxy answers a wrong password with 401.
  if (status === 407 || status === 401)
    return username
      ? `It did not accept the login in ${variable}. Check the user name and the password.`
      : `It wants a login. Set ${variable} to ${scheme}://USER:PASSWORD@${describeDestination(proxy)}.`;
  const orBypass = `or list ${url.hostname} in NO_PROXY if it needs no proxy.`;
  return status >= 500
    ? `The proxy could not reach the server. Check the address, ${orBypass}`
    : `Ask for ${describeDestination(destinationOf(url))} to be allowed, ${orBypass}`;
}

function adviceOnMissingProxy(url: URL, proxy: ProxyServer | undefined): string {
  if (proxy || isLocal(destinationOf(url).host)) return "";
  const variable = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  return findProxyIfValid(url, { ...process.env, no_proxy: "", NO_PROXY: "" })
    ? " No proxy was used, because NO_PROXY covers this host."
    : ` No proxy was used. If your network needs one, set ${variable}.`;
}

function findProxyIfValid(url: URL, env = process.env): ProxyServer | undefined {
  try {
    return findProxy(url, env);
  } catch {
    return undefined;
  }
}

function codeOf(error: Error): string | undefined {
  return error.name === "TimeoutError" ? error.name : errorCodeOf(error);
}

const withoutAddresses = (text: string) =>
  text.replace(/\b\w+:\/\/\S+/g, (address) => (URL.canParse(address) ? new URL(address).host : "an address"));
