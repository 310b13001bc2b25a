import Anthropic from "@anthropic-ai/sdk";
import { defaultCredentials } from "@anthropic-ai/sdk/lib/credentials/credential-chain";
import type { Provider } from "@tercet/config";
import { proxiedFetch } from "@tercet/network";
import { type ProviderClient, type SettingsOf, sdkOptionsOf } from "./client.ts";

const FIRST_PARTY_URL = "https://api.anthropic.com";
/** Some servers that check no key still want the header. */
const PLACEHOLDER_KEY = "none";
const MODEL_LOOKUP_MS = 5_000;

/**
 * The address and the credentials come from the same place, which is either the config or the environment. So a key is
 * never sent to an address that it was not meant for.
 */
export const usesEnvironment = (provider: Provider) =>
  provider.type === "anthropic" && !provider.base_url && !provider.api_key;

export async function probeEnvironmentCredentials(): Promise<boolean> {
  const { ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, ANTHROPIC_BASE_URL, ANTHROPIC_CUSTOM_HEADERS } =
    process.env;
  if (ANTHROPIC_API_KEY?.trim() || ANTHROPIC_AUTH_TOKEN?.trim()) return true;
  if (/^\s*(authorization|x-api-key)\s*:/im.test(ANTHROPIC_CUSTOM_HEADERS ?? "")) return true;
  const options = { baseURL: ANTHROPIC_BASE_URL || FIRST_PARTY_URL, fetch: proxiedFetch };
  return Boolean(await defaultCredentials(options).catch(() => null));
}

/** The first-party API, or any other server that speaks the Messages API. */
export function createClient(settings: SettingsOf<"anthropic">): ProviderClient {
  const isFromEnvironment = usesEnvironment(settings);
  const options = sdkOptionsOf(settings, { withCustomHeaders: isFromEnvironment });
  const hasOwnHeadersOnly = !settings.api_key && Object.keys(settings.headers).length > 0;
  const sdk = new Anthropic(
    isFromEnvironment
      ? options
      : {
          ...options,
          baseURL: settings.base_url ?? FIRST_PARTY_URL,
          apiKey: settings.api_key ?? PLACEHOLDER_KEY,
          // A gateway that takes its key in another header might refuse the placeholder.
          defaultHeaders: { ...(hasOwnHeadersOnly && { authorization: null }), ...options.defaultHeaders },
        },
  );
  return {
    sdk,
    nameInTraces: "anthropic",
    credentialsToCheck: isFromEnvironment ? "ANTHROPIC_API_KEY" : "the provider's api_key and headers",
    key: sdk.apiKey ?? sdk.authToken,
    fetchModelInfo: (id) => sdk.models.retrieve(id, undefined, { timeout: MODEL_LOOKUP_MS }),
    // After a 401, the SDK itself drops the token of a profile or a federated identity.
    dropToken: () => sdk.credentials !== null,
  };
}
