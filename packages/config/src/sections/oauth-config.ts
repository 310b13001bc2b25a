import type { Environment } from "@tercet/base";
import * as z from "zod";
import { textWithVariables } from "../variables.ts";

export function oauthSchema(env: Environment) {
  const text = textWithVariables(env);
  return z.strictObject({ client_id: text.optional(), client_secret: text.optional() });
}

export type OAuthSettings = z.infer<ReturnType<typeof oauthSchema>>;
