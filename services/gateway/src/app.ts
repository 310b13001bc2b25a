import { quote } from "@tercet/base";
import { MAX_GOAL_BYTES } from "@tercet/contracts";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { requireOwnHostAndOrigin } from "./access/host-and-origin.ts";
import { createApi } from "./api/api.ts";
import type { ApiDeps } from "./api/define-route.ts";
import { serveConsole } from "./console-files.ts";
import { asHttpError, type ErrorBody, HttpError } from "./http-errors.ts";
import type { GatewaySettings } from "./settings.ts";

const MAX_BODY_BYTES = 2 * MAX_GOAL_BYTES;
const [NONE, SELF] = [["'none'"], ["'self'"]];

const SECURITY_HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    // The images of tool calls need the token, so the console fetches them and shows them as blobs.
    imgSrc: [...SELF, "blob:"],
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    // The browser then refuses to turn any text into markup, even if the console asks it to by mistake.
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  xFrameOptions: "DENY",
  // The gateway speaks plain HTTP, so this header is left to the proxy that serves TLS.
  strictTransportSecurity: false,
});

export function createApp(settings: GatewaySettings, deps: ApiDeps): Hono {
  const app = new Hono({ strict: false });
  app.use(SECURITY_HEADERS, requireOwnHostAndOrigin(settings));
  app.use(
    "/api/*",
    bodyLimit({ maxSize: MAX_BODY_BYTES, onError: throwBodyTooLarge }),
    async (context, next) => {
      await next();
      context.res.headers.set("cache-control", "no-store");
    },
  );

  app.route("/", createApi(deps));
  app.all("/api/*", throwNoSuchRoute).notFound(throwNoSuchRoute);
  serveConsole(app);

  app.onError((error, context) => {
    const httpError = asHttpError(error);
    if (!httpError) deps.log.error({ err: error, path: context.req.path }, "a request failed");
    const { status, message, problems } =
      httpError ?? new HttpError(500, "The gateway failed. Its log says why.");
    if (status === 401) context.header("www-authenticate", "Bearer");
    if (status === 503) context.header("retry-after", "1");
    return context.json({ error: message, problems } satisfies ErrorBody, status);
  });
  return app;
}

function throwBodyTooLarge(): never {
  throw new HttpError(413, `The body is over the limit of ${MAX_BODY_BYTES / 1024} KiB.`);
}

function throwNoSuchRoute({ req: { method, path } }: Context): never {
  throw new HttpError(404, `There is no ${method} ${quote(path)}. The routes are in /api/openapi.json`);
}
