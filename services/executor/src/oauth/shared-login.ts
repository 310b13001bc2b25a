import {
  discoverAuthorizationServerMetadata,
  OAuthError,
  OAuthErrorCode,
  refreshAuthorization,
} from "@modelcontextprotocol/client";
import { sleep } from "@tercet/base";
import { BusError, ConflictError, type LoginOwner, readToolLogin, storeToolLogin } from "@tercet/bus";
import type { ToolLogin } from "@tercet/contracts";
import {
  type ActiveLogin,
  AUTHORIZATION_TIMEOUT_MS,
  authorizationFetchFor,
  describeAuthorizationFailure,
  hideTokens,
  refreshTimeOf,
} from "./authorization-server.ts";
import type { TokenDemand, TokenSource, TokenSourceDeps } from "./token-source.ts";

/** After this time, an executor that claimed the refresh token is taken to have died. */
const CLAIM_LASTS_MS = 2 * AUTHORIZATION_TIMEOUT_MS;
const WAIT_FOR_PEER_MS = 5_000;
const POLL_MS = 100;

/**
 * A person's login, which is on the bus and which every executor uses.
 *
 * An authorization server that sees a refresh token twice ends the whole login. So an executor first claims the token
 * with a conditional append, and the others wait for what it stores. That result is stored conditionally too, so it
 * never undoes a `tercet login` or a `tercet logout` that came in between.
 */
export class SharedLogin implements TokenSource {
  token: string | undefined;
  failure: string | undefined;
  readonly #deps: TokenSourceDeps;
  readonly #owner: LoginOwner;
  /** The outcome of a refresh that the bus has not taken yet. It may hold the only copy of the new refresh token. */
  #unstored: { login: ToolLogin; expectedSequence: number } | undefined;

  constructor(deps: TokenSourceDeps) {
    this.#deps = deps;
    this.#owner = { name: deps.name, url: deps.config.url };
  }

  async update(demand: TokenDemand): Promise<void> {
    const { signal, redactor } = this.#deps;
    try {
      const giveUpAtMs = performance.now() + WAIT_FOR_PEER_MS;
      while (
        (await this.#tryUpdate(demand).catch(readAgainAfterConflict)) === "read_again" &&
        !signal.aborted
      ) {
        if (performance.now() > giveUpAtMs)
          throw new Error("another executor has not finished refreshing the login");
        await sleep(POLL_MS, signal);
      }
    } catch (error) {
      this.failure = describeAuthorizationFailure(error, redactor);
    }
  }

  async #tryUpdate({ refusal, takeTurn }: TokenDemand): Promise<"done" | "read_again"> {
    const { bus } = this.#deps;
    await this.#storeOutcome();
    const stored = await readToolLogin(bus, this.#owner);
    this.#adopt(stored?.login);
    if (stored?.login.state !== "signed_in") return "done";

    const { login, sequence, stored_at_ms } = stored;
    const isRefused = login.access_token === refusal?.token;
    const isDue = isRefused || bus.clock.now() >= (login.refresh_at_ms ?? Infinity);
    if (!isDue) this.failure = undefined;
    if (!isDue || !login.refresh_token) return "done";
    if (login.is_being_refreshed && bus.clock.now() < stored_at_ms + CLAIM_LASTS_MS)
      return isRefused ? "read_again" : "done";
    if (!takeTurn()) return "done";
    await this.#refresh({ ...login, refresh_token: login.refresh_token }, sequence);
    return "done";
  }

  async #refresh(login: ActiveLogin & { refresh_token: string }, sequence: number): Promise<void> {
    const { bus, config, redactor, signal } = this.#deps;
    const metadata = await discoverAuthorizationServerMetadata(login.issuer, {
      fetchFn: authorizationFetchFor(config, signal),
    });
    const claim = { login: { ...login, is_being_refreshed: true }, expectedSequence: sequence };
    const expectedSequence = await storeToolLogin(bus, this.#owner, claim);
    let outcome: ToolLogin = { ...login, is_being_refreshed: undefined };
    try {
      const tokens = await refreshAuthorization(login.issuer, {
        metadata,
        clientInformation: login.client,
        refreshToken: login.refresh_token,
        resource: login.resource,
        // A shutdown does not cut this request short, because the old refresh token may already be spent.
        fetchFn: authorizationFetchFor(config),
      });
      const { access_token, refresh_token } = tokens;
      outcome = {
        ...outcome,
        access_token,
        refresh_token,
        refresh_at_ms: refreshTimeOf(tokens, bus.clock.now()),
      };
      this.failure = undefined;
    } catch (error) {
      const reason = describeAuthorizationFailure(error, redactor);
      if (error instanceof OAuthError && error.code === OAuthErrorCode.InvalidGrant)
        outcome = { state: "signed_out", reason };
      this.failure = `the login could not be refreshed: ${reason}`;
    }
    this.#adopt(outcome);
    this.#unstored = { login: outcome, expectedSequence };
    await this.#storeOutcome();
  }

  async #storeOutcome(): Promise<void> {
    if (!this.#unstored) return;
    await storeToolLogin(this.#deps.bus, this.#owner, this.#unstored).catch((error: unknown) => {
      const mayWorkLater = error instanceof BusError && !(error instanceof ConflictError);
      if (!mayWorkLater) this.#unstored = undefined;
      throw error;
    });
    this.#unstored = undefined;
  }

  #adopt(login: ToolLogin | undefined): void {
    if (login?.state !== "signed_in") {
      this.token = undefined;
      this.failure = login?.reason && `the login has ended: ${login.reason}`;
      return;
    }
    hideTokens(this.#deps.redactor, this.#deps.name, login);
    if (login.access_token !== this.token) this.failure = undefined;
    this.token = login.access_token;
  }
}

function readAgainAfterConflict(error: unknown): "read_again" {
  if (error instanceof ConflictError) return "read_again";
  throw error;
}
