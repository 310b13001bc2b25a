import type { Environment } from "@tercet/base";
import { Text } from "@tercet/contracts";
import * as z from "zod";
import { HttpAddress, textWithVariables } from "../variables.ts";

const Scope = z.string().regex(/^[!#-[\]-~]+$/, "must be one scope, with no spaces or quotes");

/** A tool server's `oauth`. A server that a person signs in to usually needs none of it. */
export function oauthSchema(env: Environment) {
  const text = textWithVariables(env);
  return z
    .strictObject({
      grant: z.enum(["authorization_code", "client_credentials"]).optional(),
      issuer: text.pipe(HttpAddress).optional(),
      client_id: text.pipe(Text).optional(),
      client_secret: text.pipe(Text).optional(),
      token_endpoint_auth_method: z.enum(["client_secret_basic", "client_secret_post"]).optional(),
      scopes: z.array(text.pipe(Scope)).optional(),
      callback_port: z.int().min(1).max(65_535).optional(),
    })
    .superRefine((settings, context) => {
      const refuse = (message: string) => context.addIssue(message);
      if (settings.client_secret && !settings.client_id)
        refuse("has a client_secret, and so needs a client_id");
      if (settings.token_endpoint_auth_method && !settings.client_secret)
        refuse("has a token_endpoint_auth_method, and so needs a client_secret");
      if (settings.grant !== "client_credentials") return;
      if (!settings.client_secret)
        refuse("needs a client_id and a client_secret for the grant client_credentials");
      if (!settings.issuer)
        refuse(
          "needs an issuer for the grant client_credentials: the address of the authorization server, which alone is sent the secret",
        );
      if (settings.callback_port)
        refuse("has a callback_port, which the grant client_credentials does not use");
    });
}

export type OAuthSettings = z.infer<ReturnType<typeof oauthSchema>>;
