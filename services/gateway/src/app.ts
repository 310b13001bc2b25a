import type { Environment } from "@tercet/bus";
import { MAX_GOAL_BYTES, quote } from "@tercet/contracts";
import type { Logger } from "@tercet/runtime";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { openApi } from "./api/openapi.ts";
import { ROUTES } from "./api/routes.ts";
import { serveConsole } from "./console-files.ts";
import { asHttpError, type Failure, HttpError } from "./failures.ts";
import { doorkeeper, ownSiteOnly } from "./guards.ts";
import type { GatewaySettings, Tokens } from "./settings.ts";
import type { Store } from "./store.ts";

const MAX_BODY_BYTES = 2 * MAX_GOAL_BYTES;
const [NONE, SELF] = [["'none'"], ["'self'"]];

const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    // No text can become markup, even through a mistake in the console.
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  xFrameOptions: "DENY",
  // That is for whatever ends TLS to decide.
  strictTransportSecurity: false,
});

interface Surroundings {
  settings: GatewaySettings;
  tokens: Tokens;
  env: Environment;
  log: Logger;
  stopping: AbortSignal;
  store(): Store;
}

export function createApp({ settings, tokens, log, ...shared }: Surroundings): Hono {
  const app = new Hono({ strict: false });
  const admit = doorkeeper(tokens);
  const tooLarge = () => {
    throw new HttpError(413, `The body is over the limit of ${MAX_BODY_BYTES / 1024} KiB.`);
  };
  app.use(HEADERS, ownSiteOnly(settings));
  app.use("/api/*", bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge }), async (context, next) => {
    await next();
    context.res.headers.set("cache-control", "no-store");
  });

  for (const { method, path, role, answer } of Object.values(ROUTES)) {
    app.on(method, `/api${path}`, async ({ req: request }) => {
      const caller = admit(request.header("authorization"), role);
      const response = await answer({ ...shared, request, caller, bus: () => shared.store().bus });
      if (method === "post")
        log.info({ principal: caller.name, path: request.path, status: response.status }, "accepted");
      return response;
    });
  }
  app.get("/api/openapi.json", (context) => context.json(openApi()));
  const noSuchRoute = ({ req: { method, path } }: Context) => {
    throw new HttpError(404, `There is no ${method} ${quote(path)}. The routes are in /api/openapi.json`);
  };
  app.all("/api/*", noSuchRoute).notFound(noSuchRoute);
  serveConsole(app);

  app.onError((error, context) => {
    const known = asHttpError(error);
    if (!known) log.error({ err: error, path: context.req.path }, "a request failed");
    const { status, message, problems } =
      known ?? new HttpError(500, "The gateway failed. Its log says why.");
    if (status === 401) context.header("www-authenticate", "Bearer");
    if (status === 503) context.header("retry-after", "1");
    return context.json({ error: message, problems } satisfies Failure, status);
  });
  return app;
}
