import type { ModelInfo } from "@anthropic-ai/sdk/resources/models";
import { forwardAbort, messageOf, whenAborted } from "@tercet/base";
import type { Provider } from "@tercet/config";
import { ModelError } from "../api/errors.ts";
import * as anthropic from "./anthropic.ts";
import type { ProviderClient } from "./client.ts";
import { type ModelLimits, modelLimitsOf } from "./model-limits.ts";

const LOOKUP_RETRY_MS = 60_000;

/** A cloud's SDK is large, so it is loaded only by a process that calls that cloud. */
async function loadClient(settings: Provider): Promise<ProviderClient> {
  switch (settings.type) {
    case "anthropic":
      return anthropic.createClient(settings);
    case "bedrock":
      return (await import("./bedrock.ts")).createClient(settings);
    case "vertex":
      return (await import("./vertex.ts")).createClient(settings);
    case "foundry":
      return (await import("./foundry.ts")).createClient(settings);
  }
}

/** One of the config's providers, and what this process has learned of it. */
export class Endpoint {
  readonly name: string;
  readonly settings: Provider;
  readonly client: ProviderClient;
  /** Until this is set, a failure to connect is more likely a wrong setting than an outage. */
  hasAnswered = false;
  readonly #modelInfo = new Map<string, Promise<ModelInfo | undefined>>();

  private constructor(name: string, settings: Provider, client: ProviderClient) {
    this.name = name;
    this.settings = settings;
    this.client = client;
  }

  static async load(name: string, settings: Provider): Promise<Endpoint> {
    try {
      return new Endpoint(name, settings, await loadClient(settings));
    } catch (error) {
      throw new ModelError(`The provider ${name} cannot be used: ${messageOf(error)}`);
    }
  }

  /** Begins a sentence about this endpoint. */
  get title(): string {
    return anthropic.usesEnvironment(this.settings) ? "The Claude API" : `The provider ${this.name}`;
  }

  idOf(model: string): string {
    return this.#settingsOf(model).id ?? this.client.idOf?.(model) ?? model;
  }

  async fetchLimits(model: string, signal: AbortSignal): Promise<ModelLimits> {
    const settings = this.#settingsOf(model);
    const isStated = settings.context_window && settings.max_output_tokens;
    // This runs for every turn, so it must leave no listener on the task's signal.
    const stop = new AbortController();
    const unlink = forwardAbort(signal, stop);
    const lookup = isStated ? undefined : this.fetchModelInfo(model);
    const info = await Promise.race([lookup, whenAborted(stop.signal)]).finally(unlink);
    signal.throwIfAborted();
    return modelLimitsOf(`${model} ${this.idOf(model)}`, settings, info ?? undefined);
  }

  /** Resolves to `undefined` if the endpoint does not say, which is usual for a gateway. */
  fetchModelInfo(model: string): Promise<ModelInfo | undefined> {
    const retrieve = async () =>
      this.client.fetchModelInfo?.(this.idOf(model)).catch(() => {
        setTimeout(() => this.#modelInfo.delete(model), LOOKUP_RETRY_MS).unref();
        return undefined;
      });
    const info = this.#modelInfo.get(model) ?? retrieve();
    this.#modelInfo.set(model, info);
    return info;
  }

  #settingsOf(model: string): Provider["models"][string] {
    return (Object.hasOwn(this.settings.models, model) && this.settings.models[model]) || {};
  }
}
