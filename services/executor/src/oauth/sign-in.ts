import { randomBytes } from "node:crypto";
import {
  auth,
  discoverOAuthServerInfo,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
} from "@modelcontextprotocol/client";
import { InputError } from "@tercet/base";
import type { BusClock } from "@tercet/bus";
import type { Redactor } from "@tercet/config";
import { isLoopback } from "@tercet/network";
import { connectToServer } from "../mcp/connection.ts";
import type { HttpServer, ServerAccess } from "../mcp/http-transport.ts";
import { AccessDeniedError, type Denial, findCause, NoAnswerError } from "../mcp/refusals.ts";
import {
  type ActiveLogin,
  authorizationFetchFor,
  hideTokens,
  refreshTimeOf,
} from "./authorization-server.ts";

export interface SignInOptions {
  name: string;
  config: HttpServer;
  /** Where the authorization server sends the person's browser afterwards. */
  redirectUrl: string;
  /** Has the person open the page. Resolves to the query that the browser came back with, which has this `state`. */
  sendPersonTo(page: URL, state: string): Promise<URLSearchParams>;
  clock: BusClock;
  redactor: Redactor;
  signal: AbortSignal;
}

/** Signs a person in by an authorization code with PKCE. Resolves to a login that the tool server has accepted. */
export async function signIn(options: SignInOptions): Promise<ActiveLogin> {
  const { name, config, clock, redactor, signal } = options;
  const fetchFn = authorizationFetchFor(config, signal);
  const denial = (await tryToConnect(options, undefined))?.denial;
  const { resourceMetadataUrl, scope } = denial?.challenge ?? {};
  const discovery = config.oauth?.issuer
    ? { authorizationServerUrl: config.oauth.issuer }
    : await discoverIssuer(options, denial);

  const provider = new PersonProvider(options, discovery);
  const request = {
    serverUrl: config.url,
    resourceMetadataUrl,
    scope: config.oauth?.scopes?.join(" ") || scope,
    fetchFn,
  };
  await auth(provider, request).catch((error: unknown) => {
    if (provider.client || !provider.hasTriedToRegister) throw error;
    throw new Error(
      "the authorization server did not let Tercet register itself. Register a client there, and put its client_id and callback_port in the server's oauth settings",
      { cause: error },
    );
  });
  const answer = await options.sendPersonTo(checkedPage(provider.page), provider.state());
  const authorizationCode = answer.get("code");
  if (!authorizationCode) {
    const reasons = [answer.get("error") ?? "no code", answer.get("error_description")].filter(Boolean);
    throw new Error(`the authorization server answered ${reasons.join(": ")}`);
  }
  await auth(provider, { ...request, authorizationCode, iss: answer.get("iss") ?? undefined });

  const { client, issued, resource } = provider;
  if (!client || !issued) throw new Error("the authorization server gave no token");
  const login: ActiveLogin = {
    state: "signed_in",
    issuer: discovery.authorizationServerUrl,
    resource,
    client,
    access_token: issued.access_token,
    refresh_token: issued.refresh_token,
    refresh_at_ms: refreshTimeOf(issued, clock.now()),
  };
  hideTokens(redactor, name, login);
  const refusal = await tryToConnect(options, login.access_token);
  if (refusal) throw new Error(`the tool server refused the new token: ${refusal.message}`);
  return login;
}

/** Resolves to the server's 401 or 403, or to nothing if the server lets this token in. */
async function tryToConnect({ config, signal }: SignInOptions, token: string | undefined) {
  const access: ServerAccess = {
    token,
    noteAcceptance() {},
    noteDenial: ({ status, challenge }) =>
      [status, challenge.errorDescription ?? challenge.error].join(" ").trim(),
  };
  try {
    const client = await connectToServer({ config, access }, signal);
    await client.close();
    return undefined;
  } catch (error) {
    const denial = findCause(error, AccessDeniedError);
    if (!denial) throw findCause(error, NoAnswerError) ?? error;
    return denial;
  }
}

async function discoverIssuer({ name, config, signal }: SignInOptions, denial: Denial | undefined) {
  const found = await discoverOAuthServerInfo(config.url, {
    resourceMetadataUrl: denial?.challenge.resourceMetadataUrl,
    fetchFn: authorizationFetchFor(config, signal),
  });
  if (found.authorizationServerMetadata) return found;
  throw new InputError(
    denial
      ? `No authorization server was found for ${name}. If it takes a key, put the key in its headers in the config. If it uses OAuth, name the authorization server in its oauth.issuer.`
      : `The tool server ${name} needs no sign-in, and offers none.`,
  );
}

/** The address comes from a server, and is handed to a program that would also open a file or start an application. */
function checkedPage(page: URL | undefined): URL {
  if (page?.protocol === "https:" || (page?.protocol === "http:" && isLoopback(page.hostname))) return page;
  throw new Error(`the sign-in page is not an https address: ${page?.protocol}//${page?.host}`);
}

/** What the SDK's `auth` learns during one sign-in. It has no tokens to begin with, so the person is always asked. */
class PersonProvider implements OAuthClientProvider {
  readonly redirectUrl: string;
  readonly clientMetadata: OAuthClientProvider["clientMetadata"];
  /** The SDK would print the authorization server's errors, which have not been through the redactor. */
  readonly sdkLogger = { warn() {} };
  client: ActiveLogin["client"] | undefined;
  hasTriedToRegister = false;
  page: URL | undefined;
  resource: string | undefined;
  issued: OAuthTokens | undefined;
  readonly #state = randomBytes(24).toString("base64url");
  #discovery: OAuthDiscoveryState;
  #codeVerifier = "";

  constructor({ config, redirectUrl }: SignInOptions, discovery: OAuthDiscoveryState) {
    const { client_id, client_secret, token_endpoint_auth_method } = config.oauth ?? {};
    if (client_id) this.client = { client_id, client_secret, token_endpoint_auth_method };
    this.#discovery = discovery;
    this.redirectUrl = redirectUrl;
    this.clientMetadata = {
      client_name: "Tercet",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    };
  }

  clientInformation() {
    this.hasTriedToRegister ||= !this.client;
    return this.client;
  }

  saveClientInformation({
    client_id,
    client_secret,
    token_endpoint_auth_method,
  }: ActiveLogin["client"]): void {
    this.client = { client_id, client_secret, token_endpoint_auth_method };
  }

  discoveryState(): OAuthDiscoveryState {
    return this.#discovery;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): void {
    this.#discovery = discovery;
  }

  saveResourceUrl(resource: string): void {
    this.resource = resource;
  }

  state(): string {
    return this.#state;
  }

  codeVerifier(): string {
    return this.#codeVerifier;
  }

  saveCodeVerifier(codeVerifier: string): void {
    this.#codeVerifier = codeVerifier;
  }

  redirectToAuthorization(page: URL): void {
    this.page = page;
  }

  tokens(): undefined {}

  saveTokens(tokens: OAuthTokens): void {
    this.issued = tokens;
  }
}
