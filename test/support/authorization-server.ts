import { createServer } from "node:http";
import {
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  requireBearerAuth,
} from "@modelcontextprotocol/server";
import Provider from "oidc-provider";
import { vi } from "vitest";
import { listen } from "./files.ts";
import { serveShop } from "./http-tool-server.ts";

const SCOPES = "shop:use shop:admin";

/**
 * A real authorization server. It demands PKCE, rotates refresh tokens, and ends a login whose refresh token is used
 * twice. Its `intercept` may answer a request to the token endpoint with a status, before or in place of the server.
 */
export async function startAuthorizationServer({ clients = [], allowsRegistration = true } = {}) {
  const server = createServer();
  const issuer = `http://127.0.0.1:${await listen(server)}`;
  const authority = {
    issuer,
    tokenSeconds: 3_600,
    grants: [],
    secrets: [],
    errors: [],
    intercept: undefined,
  };
  const tokenSeconds = () => authority.tokenSeconds;
  // It warns that its built-in store, keys and pages are only for development.
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const provider = new Provider(issuer, {
    clients,
    cookies: { keys: ["only-for-tests"] },
    scopes: ["openid", "offline_access", ...SCOPES.split(" ")],
    ttl: {
      AccessToken: tokenSeconds,
      ClientCredentials: tokenSeconds,
      RefreshToken: 3_600,
      Grant: 3_600,
      Session: 3_600,
      Interaction: 600,
    },
    pkce: { required: () => true },
    rotateRefreshToken: true,
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      clientCredentials: { enabled: true },
      registration: { enabled: allowsRegistration },
      revocation: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_context, audience) => ({ scope: SCOPES, audience }) },
    },
  });
  warn.mockRestore();
  provider.on("grant.error", (_context, error) => authority.errors.push(error.error_detail ?? error.message));
  provider.use(async (context, next) => {
    if (context.path !== "/token") return next();
    const status = await authority.intercept?.();
    if (status) return Object.assign(context, { status });
    await next();
    if (context.status !== 200) return;
    authority.grants.push(context.oidc.params.grant_type);
    authority.secrets.push(...[context.body.access_token, context.body.refresh_token].filter(Boolean));
  });
  server.on("request", provider.callback());

  // All providers in one process share their store.
  async function findToken(token) {
    if (!authority.secrets.includes(token)) return undefined;
    return (await provider.AccessToken.find(token)) ?? provider.ClientCredentials.find(token);
  }
  const destroyAll = async (find) => {
    for (const token of authority.secrets) await (await find(token))?.destroy();
  };
  return Object.assign(authority, {
    findToken,
    refreshCount: () => authority.grants.filter((grant) => grant === "refresh_token").length,
    revokeAccessTokens: () => destroyAll(findToken),
    revokeRefreshTokens: () => destroyAll((token) => provider.RefreshToken.find(token)),
    close: () => server.close().closeAllConnections(),
  });
}

/** A tool server that takes only this authority's tokens, issued for its own address, and quotes those that it refuses. */
export async function serveProtectedShop(kind, authority) {
  async function verifyAccessToken(token) {
    const found = await authority.findToken(token);
    if (found?.aud !== shop.url) throw new OAuthError(OAuthErrorCode.InvalidToken, `${token} is no good`);
    return { token, clientId: found.clientId, scopes: [...found.scopes], expiresAt: found.exp };
  }
  const shop = await serveShop(kind, {
    authenticate(request) {
      const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(new URL(shop.url));
      if (request.url === resourceMetadataUrl)
        return Response.json({
          resource: shop.url,
          authorization_servers: [authority.issuer],
          scopes_supported: ["shop:use"],
        });
      const { requiredScopes = ["shop:use"] } = shop;
      return requireBearerAuth({ verifier: { verifyAccessToken }, requiredScopes, resourceMetadataUrl })(
        request,
      );
    },
  });
  return shop;
}

/** Does what a person does in a browser. Resolves to the address that the browser is sent to, without going there. */
export async function signInAt(page, { refuses = false } = {}) {
  const cookies = new Map();
  let [address, form] = [new URL(page), undefined];
  while (address.origin === new URL(page).origin) {
    const response = await fetch(address, {
      method: form ? "POST" : "GET",
      body: form,
      headers: { cookie: [...cookies.values()].join("; ") },
      redirect: "manual",
    });
    for (const cookie of response.headers.getSetCookie())
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const [location, html] = [response.headers.get("location"), await response.text()];
    const prompt = /name="prompt" value="(\w+)"/.exec(html)?.[1];
    if (!location && !prompt)
      throw new Error(`The authorization server showed: ${html.replace(/<style.*style>/s, "")}`);
    form = location || refuses ? undefined : new URLSearchParams({ prompt, login: "ada", password: "any" });
    address = new URL(location ?? (refuses ? `${address}/abort` : address), address);
  }
  return address.href;
}
