import { createHash, timingSafeEqual } from "node:crypto";
import { quote } from "@tercet/contracts";
import type { MiddlewareHandler } from "hono";
import * as z from "zod";
import { HttpError } from "./failures.ts";
import { Access, type GatewaySettings, isLoopback, type Tokens } from "./settings.ts";

export const Caller = z.object({ name: z.string().describe("What the log calls it."), role: Access });
export type Caller = z.infer<typeof Caller>;

/**
 * Any page that a browser opens can send requests to loopback, or point a name of its own at it. The first shows in
 * Origin, and the second in Host.
 */
export function ownSiteOnly({ host: bound, urls }: GatewaySettings): MiddlewareHandler {
  const names = new Set([bound, `[${bound}]`, ...urls.map(({ hostname }) => hostname)]);
  for (const everywhere of ["0.0.0.0", "[::]"]) names.delete(everywhere);
  return async (context, next) => {
    const { host = "", origin } = context.req.header();
    const name = host.toLowerCase().replace(/:\d+$/, "");
    if (!isLoopback(name) && !names.has(name))
      throw new HttpError(
        403,
        `The Host ${quote(host)} is not this gateway's. If it should be, add its address to TERCET_URLS.`,
      );
    if (origin !== undefined && origin !== `http://${host}` && !urls.some((url) => url.origin === origin))
      throw new HttpError(
        403,
        `The Origin ${quote(origin)} is not this gateway's. If it should be, add it to TERCET_URLS.`,
      );
    await next();
  };
}

/** Gives who sent an Authorization header, and throws unless they have the role. */
export function doorkeeper(tokens: Tokens) {
  // Digests have one length, which a comparison in constant time needs.
  const digestOf = (token: string) => createHash("sha256").update(token).digest();
  const known = Object.entries(tokens).map(([name, { role, token }]) => ({
    name,
    role,
    digest: digestOf(token),
  }));

  return (authorization: string | undefined, needed: Access): Caller => {
    const [, token] = /^Bearer +(\S+)$/i.exec(authorization ?? "") ?? [];
    if (!token)
      throw new HttpError(401, "This gateway needs a token. Send the header Authorization: Bearer <token>");
    const given = digestOf(token);
    const found = known.find(({ digest }) => timingSafeEqual(digest, given));
    if (!found) throw new HttpError(401, "That token is not one of this gateway's.");
    const { name, role } = found;
    if (Access.options.indexOf(role) < Access.options.indexOf(needed))
      throw new HttpError(403, `This needs the role ${needed}, and the token ${name} has the role ${role}.`);
    return { name, role };
  };
}
