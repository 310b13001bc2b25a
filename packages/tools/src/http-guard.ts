import { bearerTokenIn, isLoopbackName, isSameSecret } from "@tercet/base";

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
  if (isSameSecret(bearerTokenIn(headers.get("authorization")) ?? "", token)) return undefined;
  return new Response("Send this server's token in the header Authorization: Bearer <token>", {
    status: 401,
    headers: { "www-authenticate": "Bearer" },
  });
}
