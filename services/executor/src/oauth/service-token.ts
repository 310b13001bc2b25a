import { auth, ClientCredentialsProvider, type OAuthClientProvider } from "@modelcontextprotocol/client";
import type { Challenge } from "../mcp/refusals.ts";
import {
  authorizationFetchFor,
  describeAuthorizationFailure,
  hideTokens,
  refreshTimeOf,
} from "./authorization-server.ts";
import type { TokenDemand, TokenSource, TokenSourceDeps } from "./token-source.ts";

/** A token from the client credentials in the config. Each executor gets its own, and keeps it only in memory. */
export class ServiceToken implements TokenSource {
  token: string | undefined;
  failure: string | undefined;
  readonly #deps: TokenSourceDeps;
  #refreshAtMs = 0;

  constructor(deps: TokenSourceDeps) {
    this.#deps = deps;
  }

  async update({ refusal, takeTurn }: TokenDemand): Promise<void> {
    const { name, bus, redactor } = this.#deps;
    const isGood = this.token && this.token !== refusal?.token && bus.clock.now() < this.#refreshAtMs;
    if (isGood || !takeTurn()) return;
    try {
      const tokens = await this.#fetchTokens(refusal?.challenge);
      hideTokens(redactor, name, { access_token: tokens?.access_token });
      this.token = tokens?.access_token;
      this.#refreshAtMs = (tokens && refreshTimeOf(tokens, bus.clock.now())) ?? Infinity;
      this.failure = undefined;
    } catch (error) {
      this.failure = describeAuthorizationFailure(error, redactor);
    }
  }

  async #fetchTokens(challenge: Challenge | undefined) {
    const { config, signal } = this.#deps;
    const {
      issuer = "",
      client_id = "",
      client_secret = "",
      scopes,
      token_endpoint_auth_method,
    } = config.oauth ?? {};
    const provider: OAuthClientProvider = new ClientCredentialsProvider({
      clientId: client_id,
      clientSecret: client_secret,
      expectedIssuer: issuer,
      // The SDK would print the authorization server's errors, which have not been through the redactor.
      logger: { warn() {} },
    });
    provider.discoveryState = () => ({ authorizationServerUrl: issuer });
    provider.clientInformation = () => ({ client_id, client_secret, token_endpoint_auth_method, issuer });
    await auth(provider, {
      serverUrl: config.url,
      resourceMetadataUrl: challenge?.resourceMetadataUrl,
      scope: scopes?.join(" ") || challenge?.scope,
      fetchFn: authorizationFetchFor(config, signal),
    });
    return provider.tokens();
  }
}
