import { createHash, timingSafeEqual } from "node:crypto";
import { isLoopbackName } from "@tercet/base";

/** A comparison in constant time needs values of equal length. */
const digestOf = (token: string) => createHash("sha256").update(token).digest();

/**
 * Returns the response to a request that may not reach the tools. Any page in a browser on this machine can send a
 * request to loopback, which shows in the Origin header. The page can also point its own domain name at loopback (DNS
 * rebinding), which shows in the Host header. No page has the token, so a server with a token takes any Host.
 */
export function refusalOf({ headers }: Request, token: string | undefined): Response | undefined {
  if (headers.has("origin")) return new Response("Requests from web pages are refused.", { status: 403 });
  if (token === undefined) {
    if (isLoopbackName((headers.get("host") ?? "").replace(/:\d+$/, ""))) return undefined;
    return new Response("A server with no token answers only at localhost.", { status: 403 });
  }
  const [, given = ""] = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "") ?? [];
  if (timingSafeEqual(digestOf(given), digestOf(token))) return undefined;
  return new Response("Send this server's token in the header Authorization: Bearer <token>", {
    status: 401,
    headers: { "www-authenticate": "Bearer" },
  });
}
