import type Anthropic from "@anthropic-ai/sdk";
import type { ModelInfo } from "@anthropic-ai/sdk/resources/models";
import type { Provider } from "@tercet/config";
import { proxiedFetchWithinOrigin } from "@tercet/network";

export type SettingsOf<Type extends Provider["type"]> = Extract<Provider, { type: Type }>;

/** One provider's SDK, with what Tercet must know of the ways in which that provider differs. */
export interface ProviderClient {
  sdk: { baseURL: string; messages: Pick<Anthropic["messages"], "stream"> };
  /** The value of `gen_ai.provider.name`. */
  nameInTraces: string;
  /** Completes the sentence "Check …" when the credentials are missing or refused. */
  credentialsToCheck: string;
  /** The fixed key, if one is used. */
  key?: string | null;
  /** Gives the provider's id for a model that the config gives none for. By default, that is the model's name. */
  idOf?(model: string): string;
  /** Absent if the provider has no Models API. */
  fetchModelInfo?(id: string): Promise<ModelInfo>;
  /** Forgets the present token, and says whether the next request may have a better one. */
  dropToken(): boolean;
}

/** The options that every provider's SDK is given. */
export function sdkOptionsOf({ headers }: Provider, { withCustomHeaders = false } = {}) {
  // Every SDK adds ANTHROPIC_CUSTOM_HEADERS, which may hold the key of the environment's own endpoint.
  const customHeaders = withCustomHeaders ? [] : (process.env.ANTHROPIC_CUSTOM_HEADERS ?? "").split("\n");
  const removed = customHeaders.flatMap((line) => /^([^:]+):/.exec(line)?.[1]?.trim() ?? []);
  return {
    // Tercet does its own retries and spans. Leaving the SDK's on would multiply the retries and count tokens twice.
    maxRetries: 0,
    openTelemetry: false,
    fetch: proxiedFetchWithinOrigin,
    defaultHeaders: { ...Object.fromEntries(removed.map((name) => [name, undefined])), ...headers },
  } as const;
}
