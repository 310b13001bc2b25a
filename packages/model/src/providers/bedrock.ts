import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import { createCredentialChain, fromEnv, fromNodeProviderChain } from "@aws-sdk/credential-providers";
import { FetchHttpHandler } from "@smithy/fetch-http-handler";
import { proxiedFetch } from "@tercet/network";
import { type ProviderClient, type SettingsOf, sdkOptionsOf } from "./client.ts";

/**
 * The inference profiles that keep a request within its region's part of the world. `global` is never assumed, because
 * it lets a request leave that part.
 */
const GEOGRAPHY = /^(us-gov|us|eu)-/;

export function createClient(settings: SettingsOf<"bedrock">): ProviderClient {
  // The SDK would fall back to us-east-1, wherever the user's data is meant to stay.
  const region = settings.region || process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION;
  if (!region) throw new Error("it needs a region, or AWS_REGION");
  const profile = settings.inference_profile ?? GEOGRAPHY.exec(region)?.[1];
  let credentials = createCredentialsProvider(region);
  const sdk = new AnthropicBedrock({
    ...sdkOptionsOf(settings),
    awsRegion: region,
    baseURL: settings.base_url,
    apiKey: settings.api_key,
    providerChainResolver: async () => credentials,
  });
  return {
    sdk,
    nameInTraces: "aws.bedrock",
    credentialsToCheck: "the AWS credentials, and that they allow bedrock:InvokeModelWithResponseStream",
    key: sdk.apiKey,
    idOf: (model) =>
      model.startsWith("claude-") ? `${profile ? `${profile}.` : ""}anthropic.${model}` : model,
    dropToken() {
      credentials = createCredentialsProvider(region);
      return !sdk.apiKey;
    },
  };
}

/** The SDK's own chain would reach STS and SSO without the proxy, and would keep a credentials file that has changed. */
function createCredentialsProvider(region: string) {
  const requestHandler = new FetchHttpHandler({ customFetch: proxiedFetch });
  return createCredentialChain(
    fromEnv(),
    fromNodeProviderChain({ ignoreCache: true, clientConfig: { region, requestHandler } }),
  );
}
