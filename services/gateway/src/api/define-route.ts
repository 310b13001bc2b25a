import type { RouteConfig, RouteHandler } from "@hono/zod-openapi";
import type { Environment } from "@tercet/base";
import type { Logger } from "@tercet/runtime";
import type { Context, MiddlewareHandler } from "hono";
import * as z from "zod";
import type { Authenticate, Caller } from "../access/authenticate.ts";
import type { TokenRole } from "../access/tokens.ts";
import type { BusCache } from "../bus-cache.ts";
import { ErrorBody } from "../http-errors.ts";
import { jsonResponse } from "./named-schemas.ts";
import { requireValidParameters } from "./parameters.ts";

export interface ApiDeps {
  env: Environment;
  log: Logger;
  authenticate: Authenticate;
  /** Aborts when the gateway stops. */
  stopping: AbortSignal;
  /** Throws `BusError` until the gateway has connected to the bus. */
  requireCache(): BusCache;
}

/** What a handler finds in `context.var`. */
export interface ApiEnv {
  Variables: { deps: ApiDeps; caller: Caller };
}

/**
 * Makes an entry for the library's `openapiRoutes`, and adds what every route of the API has: a check of the token's
 * role, the refusal of unknown query parameters, and the error responses.
 */
export function defineRoute<const Route extends RouteConfig>(
  role: TokenRole,
  route: Route,
  handler: RouteHandler<Route, ApiEnv>,
) {
  const request = { query: z.strictObject({}), ...route.request };
  const completeRoute: RouteConfig = {
    ...route,
    description: `Needs the role ${role}.`,
    middleware: requireRole(role),
    request,
    responses: {
      ...route.responses,
      "4XX": jsonResponse("The request is wrong, or not allowed.", ErrorBody),
      503: jsonResponse("The bus cannot be reached, or is full.", ErrorBody),
    },
  };
  const hook = ({ success }: { success: boolean }, { req }: Context) => {
    if (!success) requireValidParameters(req, request);
  };
  return { route: completeRoute, handler, hook };
}

/** Also logs who made each POST that was accepted. */
function requireRole(role: TokenRole): MiddlewareHandler<ApiEnv> {
  return async (context, next) => {
    const { method, path } = context.req;
    const caller = context.var.deps.authenticate(context.req.header("authorization"), role);
    context.set("caller", caller);
    await next();
    if (method === "POST" && !context.error)
      context.var.deps.log.info({ principal: caller.name, path, status: context.res.status }, "accepted");
  };
}
