import { isLoopbackName, quote } from "@tercet/base";
import type { MiddlewareHandler } from "hono";
import { HttpError } from "../http-errors.ts";
import type { GatewaySettings } from "../settings.ts";

/**
 * Refuses requests that another web site causes. Any page in the user's browser can send a request to loopback, which
 * shows in the Origin header. The page can also point its own domain name at loopback, which shows in the Host header.
 */
export function requireOwnHostAndOrigin({ host: boundHost, urls }: GatewaySettings): MiddlewareHandler {
  const ownNames = new Set([boundHost, `[${boundHost}]`, ...urls.map(({ hostname }) => hostname)]);
  for (const wildcardAddress of ["0.0.0.0", "[::]"]) ownNames.delete(wildcardAddress);
  return async (context, next) => {
    const { host = "", origin } = context.req.header();
    const name = host.toLowerCase().replace(/:\d+$/, "");
    if (!isLoopbackName(name) && !ownNames.has(name))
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
