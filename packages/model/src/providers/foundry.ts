import { AnthropicFoundry } from "@anthropic-ai/foundry-sdk";
import { type ProviderClient, type SettingsOf, sdkOptionsOf } from "./client.ts";

const SCOPE = "https://ai.azure.com/.default";

export function createClient(settings: SettingsOf<"foundry">): ProviderClient {
  const { base_url, resource } = settings;
  const key = settings.api_key || process.env.ANTHROPIC_FOUNDRY_API_KEY;
  let tokenProvider: Promise<() => Promise<string>> | undefined;
  const fetchEntraToken = async () => {
    tokenProvider ??= import("@azure/identity").then(({ DefaultAzureCredential, getBearerTokenProvider }) =>
      getBearerTokenProvider(new DefaultAzureCredential(), SCOPE),
    );
    return (await tokenProvider)();
  };
  const sdk = new AnthropicFoundry({
    ...sdkOptionsOf(settings),
    // With `null`, the SDK does not look in the environment for the other way of giving the address.
    ...((base_url || resource) && { baseURL: base_url ?? null, resource: resource ?? null }),
    ...(key ? { apiKey: key } : { azureADTokenProvider: fetchEntraToken }),
  });
  return {
    sdk,
    nameInTraces: "azure.ai.inference",
    credentialsToCheck:
      "the provider's api_key or ANTHROPIC_FOUNDRY_API_KEY, or else the Microsoft Entra sign-in",
    key,
    dropToken() {
      tokenProvider = undefined;
      return !key;
    },
  };
}
