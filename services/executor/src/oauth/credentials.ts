import { excerpt } from "@tercet/base";
import type { ServerAccess } from "../mcp/http-transport.ts";
import type { Denial } from "../mcp/refusals.ts";
import { accessKindOf, adviceOn } from "./advice.ts";
import { ServiceToken } from "./service-token.ts";
import { SharedLogin } from "./shared-login.ts";
import type { TokenDemand, TokenSource, TokenSourceDeps } from "./token-source.ts";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

const SOURCES = { service: ServiceToken, login: SharedLogin, header: undefined };

/**
 * An executor's access to one HTTP server.
 *
 * Tokens are fetched only in `update`, and never while a request is sent. The SDK would fetch one after a 401 and send
 * the request again by itself, and so could make a write after its run was stopped.
 */
export class ServerCredentials implements ServerAccess {
  readonly #deps: TokenSourceDeps;
  readonly #source: TokenSource | undefined;
  #refusal: TokenDemand["refusal"];
  #loggedFailure: string | undefined;
  #pendingUpdate: Promise<void> | undefined;
  /** Requests for tokens grow rarer for as long as none of them leads to an answer from the tool server. */
  #pause = { untilMs: 0, nextMs: 0 };

  constructor(deps: TokenSourceDeps) {
    this.#deps = deps;
    const Source = SOURCES[accessKindOf(deps.config)];
    this.#source = Source && new Source(deps);
  }

  get token(): string | undefined {
    return this.#source?.token;
  }

  /** Gets a new token if one is needed and can be had. It never rejects. */
  async update(): Promise<void> {
    if (this.#deps.signal.aborted) return;
    const demand = { refusal: this.#refusal, takeTurn: () => this.#takeTurn() };
    this.#pendingUpdate ??= this.#source?.update(demand).finally(() => {
      this.#pendingUpdate = undefined;
      const failure = this.#source?.failure;
      if (failure && failure !== this.#loggedFailure)
        this.#deps.log.warn(`Could not get a token: ${failure}`);
      this.#loggedFailure = failure;
    });
    await this.#pendingUpdate;
  }

  /** A refresh that has begun must be stored before the executor stops. */
  async whenIdle(): Promise<void> {
    await this.#pendingUpdate;
  }

  noteAcceptance(token: string | undefined): void {
    if (token === undefined || token !== this.token) return;
    if (this.#refusal?.token === token) this.#refusal = undefined;
    if (!this.#source?.failure) this.#pause = { untilMs: 0, nextMs: 0 };
  }

  noteDenial(denial: Denial): string {
    const { status, challenge, token } = denial;
    // A late answer to an earlier token says nothing about the present one.
    if (status === 401 && token === this.token) this.#refusal = { token, challenge };
    return this.explain(denial);
  }

  explain(denial: Denial): string {
    const { name, config, redactor } = this.#deps;
    const { status, challenge } = denial;
    const reason = challenge.errorDescription
      ? ` (${excerpt(redactor.text(challenge.errorDescription), 200)})`
      : "";
    const advice = adviceOn(denial, { name, config, failure: this.#source?.failure });
    return `The tool server ${name} answered ${status}${reason}. ${advice}`;
  }

  #takeTurn(): boolean {
    const { untilMs, nextMs } = this.#pause;
    if (performance.now() < untilMs) return false;
    this.#pause = {
      untilMs: performance.now() + nextMs,
      nextMs: Math.min(2 * nextMs || FIRST_PAUSE_MS, LONGEST_PAUSE_MS),
    };
    return true;
  }
}
