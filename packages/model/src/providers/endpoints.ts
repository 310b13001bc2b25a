import { messageOf } from "@tercet/base";
import type { Provider, Providers } from "@tercet/config";
import type { ModelChoice } from "@tercet/contracts";
import { providerOf } from "@tercet/run";
import { ModelError, NO_CREDENTIALS } from "../api/errors.ts";
import { probeEnvironmentCredentials, usesEnvironment } from "./anthropic.ts";
import { Endpoint } from "./endpoint.ts";

/** The config's providers, each loaded when it is first used. */
export class Endpoints {
  readonly #providers: Providers;
  readonly #endpoints = new Map<string, Promise<Endpoint>>();

  constructor(providers: Providers) {
    this.#providers = providers;
  }

  /** Rejects with `ModelError` if the provider cannot be used. No other provider is ever used in its place. */
  async load(choice: Pick<ModelChoice, "provider">): Promise<Endpoint> {
    const name = providerOf(choice);
    const endpoint = this.#endpoints.get(name) ?? Endpoint.load(name, this.#settingsOf(name));
    this.#endpoints.set(name, endpoint);
    return endpoint;
  }

  /**
   * Says what a provider lacks, as far as that shows without a request. A cloud's credentials show only when they are
   * used.
   */
  async probeForMissingSettings(choice: Pick<ModelChoice, "provider">): Promise<string | undefined> {
    try {
      const settings = this.#settingsOf(providerOf(choice));
      const hasOwnCredentials = !usesEnvironment(settings) || Object.keys(settings.headers).length > 0;
      return hasOwnCredentials || (await probeEnvironmentCredentials()) ? undefined : NO_CREDENTIALS;
    } catch (error) {
      return messageOf(error);
    }
  }

  /** A worker cannot know which providers its tasks will name. */
  async probeAnyIsUsable(): Promise<boolean> {
    const lacks = [...this.#providers.keys()].map((provider) => this.probeForMissingSettings({ provider }));
    return (await Promise.all(lacks)).includes(undefined);
  }

  #settingsOf(name: string): Provider {
    const provider = this.#providers.get(name);
    if (provider?.ok) return provider.value;
    throw new ModelError(
      provider
        ? `The provider ${name} cannot be used: ${provider.problems.join("; ")}`
        : `The provider ${name} is not in this service's config. Add it under providers`,
    );
  }
}
