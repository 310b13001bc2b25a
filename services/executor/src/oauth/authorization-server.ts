import {
  assertSecureTokenEndpoint,
  discoverAuthorizationServerMetadata,
  type FetchLike,
  OAuthError,
  type OAuthTokens,
  selectClientAuthMethod,
} from "@modelcontextprotocol/client";
import { excerpt, messageOf, tryParseJson, valueAt } from "@tercet/base";
import type { Redactor } from "@tercet/config";
import type { ToolLogin } from "@tercet/contracts";
import { proxiedFetch } from "@tercet/network";
import type { HttpServer } from "../mcp/http-transport.ts";
import { NoAnswerError } from "../mcp/refusals.ts";

export type ActiveLogin = Extract<ToolLogin, { state: "signed_in" }>;

export const AUTHORIZATION_TIMEOUT_MS = 15_000;
const LONGEST_REFRESH_MARGIN_MS = 60_000;

/**
 * The `fetch` for discovery and for tokens. A gateway in front of the tool server may need the configured headers,
 * so they go to that server's origin, and to no other.
 */
export function authorizationFetchFor({ url, headers }: HttpServer, signal?: AbortSignal): FetchLike {
  return (address, init) => {
    const sent = new Headers(new URL(address).origin === new URL(url).origin ? headers : {});
    sent.delete("authorization");
    for (const [name, value] of new Headers(init?.headers)) sent.set(name, value);
    const limits = [AbortSignal.timeout(AUTHORIZATION_TIMEOUT_MS), ...(signal ? [signal] : [])];
    return proxiedFetch(address, { ...init, headers: sent, signal: AbortSignal.any(limits) }).catch(
      (error: unknown) => {
        // The SDK's discovery takes any other kind of error to mean that the server has no such document.
        throw new TypeError(new NoAnswerError(error, address).message);
      },
    );
  };
}

/** When a token should be replaced: a minute before it expires, or after three quarters of a short life. */
export function refreshTimeOf({ expires_in }: OAuthTokens, nowMs: number): number | undefined {
  if (!expires_in || expires_in < 0) return undefined;
  const lifeMs = expires_in * 1000;
  return nowMs + lifeMs - Math.min(LONGEST_REFRESH_MARGIN_MS, lifeMs / 4);
}

export function hideTokens(redactor: Redactor, serverName: string, login: Partial<ActiveLogin>): void {
  const { access_token, refresh_token, client } = login;
  const secrets = { access_token, refresh_token, client_secret: client?.client_secret };
  for (const [kind, value] of Object.entries(secrets))
    if (value) redactor.add(value, `${serverName} ${kind}`);
}

/** A clause with no full stop. An authorization server's error may quote what it was sent. */
export function describeAuthorizationFailure(error: unknown, redactor: Redactor): string {
  const text =
    error instanceof OAuthError
      ? `the authorization server answered ${error.code} (${error.message || "with no reason"})`
      : messageOf(error);
  return excerpt(redactor.text(text).replace(/\s+/g, " "), 600).replace(/\.$/, "");
}

/** Asks the issuer to end a login, by RFC 7009, which the SDK lacks. Resolves to false if it offers no way to. */
export async function revokeLogin(login: ActiveLogin, fetchFn: FetchLike): Promise<boolean> {
  // The SDK finds and checks the metadata, but drops this field from an OpenID provider's.
  let document = "";
  const metadata = await discoverAuthorizationServerMetadata(login.issuer, {
    async fetchFn(address, init) {
      const response = await fetchFn(address, init);
      document = await response.clone().text();
      return response;
    },
  });
  const endpoint = metadata && valueAt(tryParseJson(document), ["revocation_endpoint"]);
  if (typeof endpoint !== "string") return false;
  const { client_id, client_secret = "" } = login.client;
  const method = selectClientAuthMethod(login.client, metadata?.token_endpoint_auth_methods_supported ?? []);
  const headers: Record<string, string> = {};
  const body = new URLSearchParams({ token: login.refresh_token ?? login.access_token });
  if (method === "client_secret_basic")
    headers.authorization = `Basic ${btoa(`${client_id}:${client_secret}`)}`;
  else body.set("client_id", client_id);
  if (method === "client_secret_post") body.set("client_secret", client_secret);
  const request = { method: "POST", headers, body, redirect: "manual" } as const;
  const response = await fetchFn(assertSecureTokenEndpoint(endpoint), request);
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the authorization server answered ${response.status}`);
  return true;
}
