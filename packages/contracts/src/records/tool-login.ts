import * as z from "zod";

const SignedIn = z.object({
  state: z.literal("signed_in"),
  /** The address of the authorization server that issued the tokens. Only that server is sent the refresh token. */
  issuer: z.string(),
  /** What the tokens were requested for, if the tool server named it. */
  resource: z.string().optional(),
  /**
   * The client that signed in. An executor never uses its config's secret in this one's place, because whoever may
   * store a login could then have that secret sent to an issuer of their own.
   */
  client: z.object({
    client_id: z.string(),
    client_secret: z.string().optional(),
    token_endpoint_auth_method: z.string().optional(),
  }),
  access_token: z.string(),
  refresh_token: z.string().optional(),
  /** Shortly before the access token expires, by the bus's clock. */
  refresh_at_ms: z.number().optional(),
  /** An executor has claimed the refresh token, which may be good for only one use. */
  is_being_refreshed: z.boolean().optional(),
});

const SignedOut = z.object({
  state: z.literal("signed_out"),
  /** Why the authorization server ended the login. Absent when a person signed out. */
  reason: z.string().optional(),
});

/** A person's login to one tool server, which all executors share. */
export const ToolLogin = z.discriminatedUnion("state", [SignedIn, SignedOut]);
export type ToolLogin = z.infer<typeof ToolLogin>;
