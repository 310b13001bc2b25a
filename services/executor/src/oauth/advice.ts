import type { HttpServer } from "../mcp/http-transport.ts";
import type { Denial } from "../mcp/refusals.ts";

/** How Tercet proves to a server who is calling. A server that is configured with nothing may still get a login. */
export function accessKindOf({ headers, oauth }: HttpServer): "header" | "service" | "login" {
  if (oauth) return oauth.grant === "client_credentials" ? "service" : "login";
  return Object.keys(headers).some((name) => name.toLowerCase() === "authorization") ? "header" : "login";
}

/** The config has already turned the server's name into one that a shell needs no quotes for. */
const loginCommandFor = (name: string) => `tercet login ${name.startsWith("-") ? "-- " : ""}${name}`;

/** Says what to do about a 401 or a 403. `failure` is why no better token could be had. */
export function adviceOn(
  { status, challenge, token }: Denial,
  { name, config, failure }: { name: string; config: HttpServer; failure?: string },
): string {
  const kind = accessKindOf(config);
  const run = `run: ${loginCommandFor(name)}`;
  const cause = failure ? `There is no good token, because ${failure}. ` : "";

  if (status === 403 && challenge.error === "insufficient_scope") {
    const needs = `It needs ${challenge.scope ? `the scope ${challenge.scope}` : "another scope"}.`;
    if (kind === "header") return `${needs} Put a token that has it in the server's Authorization header.`;
    return `${needs} List every scope that Tercet needs in the server's oauth.scopes, and ${kind === "login" ? run : "restart the executors."}`;
  }
  if (kind === "header")
    return `Check the Authorization header in the server's config: its token may be wrong, expired or without the right. To sign in instead, remove that header, and ${run}`;
  if (kind === "service")
    return failure
      ? `${cause}Check the client_id, client_secret, issuer and scopes in the server's oauth settings.`
      : "It refused a token that the authorization server issued. Check the issuer and scopes in the server's oauth settings, and what the client is allowed.";
  if (status === 403 && token) return `The account that signed in may lack the right. To use another, ${run}`;
  if (token || failure) return `${cause}To sign in again, ${run}`;
  if (config.oauth?.client_secret)
    return `If the client is a service, add "grant: client_credentials" to the server's oauth settings. To sign in as a person, ${run}`;
  return `If it takes a key, check the server's url and headers in the config. To sign in, ${run}`;
}
