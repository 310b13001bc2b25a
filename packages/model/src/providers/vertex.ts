import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { proxiedFetch } from "@tercet/network";
import { GoogleAuth } from "google-auth-library";
import { type ProviderClient, type SettingsOf, sdkOptionsOf } from "./client.ts";

const SCOPE = "https://www.googleapis.com/auth/cloud-platform";

export function createClient(settings: SettingsOf<"vertex">): ProviderClient {
  const { CLOUD_ML_REGION, ANTHROPIC_VERTEX_PROJECT_ID, GOOGLE_CLOUD_PROJECT } = process.env;
  const region = settings.region || CLOUD_ML_REGION;
  if (!region) throw new Error("it needs a region, or CLOUD_ML_REGION");
  const projectId = settings.project || ANTHROPIC_VERTEX_PROJECT_ID || GOOGLE_CLOUD_PROJECT;
  if (!projectId) throw new Error("it needs a project, or ANTHROPIC_VERTEX_PROJECT_ID");
  const createSdk = () =>
    new AnthropicVertex({
      ...sdkOptionsOf(settings),
      baseURL: settings.base_url,
      region,
      projectId,
      googleAuth: new GoogleAuth({
        scopes: SCOPE,
        projectId,
        clientOptions: { transporterOptions: { fetchImplementation: proxiedFetch } },
      }),
    });
  const client: ProviderClient = {
    sdk: createSdk(),
    nameInTraces: "gcp.vertex_ai",
    credentialsToCheck: "GOOGLE_APPLICATION_CREDENTIALS, or run: gcloud auth application-default login",
    dropToken() {
      client.sdk = createSdk();
      return true;
    },
  };
  return client;
}
