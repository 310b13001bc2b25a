import { bearerTokenIn, isSameSecret } from "@tercet/base";
import { AccessRule } from "@tercet/contracts";
import * as z from "zod";
import { HttpError } from "../http-errors.ts";
import { TokenRole, type Tokens } from "./tokens.ts";

export const Caller = z.object({
  name: z.string().describe("What the log calls it."),
  role: TokenRole,
  rules: z
    .array(AccessRule)
    .describe("The blueprints and scopes that it is bound to. Empty if it is not restricted."),
});
export type Caller = z.infer<typeof Caller>;

/** Returns who sent an Authorization header. Throws a 401 for an unknown token, and a 403 if its role is too low. */
export type Authenticate = (
  authorization: string | undefined,
  neededRole: TokenRole,
) => Omit<Caller, "rules">;

export function createAuthenticator(tokens: Tokens): Authenticate {
  const callers = Object.entries(tokens).map(([name, entry]) => ({ name, ...entry }));

  return (authorization, neededRole) => {
    const token = bearerTokenIn(authorization);
    if (!token)
      throw new HttpError(401, "This gateway needs a token. Send the header Authorization: Bearer <token>");
    const caller = callers.find((known) => isSameSecret(known.token, token));
    if (!caller) throw new HttpError(401, "That token is not one of this gateway's.");
    const { name, role } = caller;
    if (TokenRole.options.indexOf(role) < TokenRole.options.indexOf(neededRole))
      throw new HttpError(
        403,
        `This needs the role ${neededRole}, and the token ${name} has the role ${role}.`,
      );
    return { name, role };
  };
}
