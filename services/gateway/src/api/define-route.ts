import type { RouteConfig, RouteHandler } from "@hono/zod-openapi";
import type { Environment } from "@tercet/base";
import { readOwnership } from "@tercet/bus";
import { noSuchRunError } from "@tercet/client/internal";
import { Name } from "@tercet/contracts";
import { mayAccess } from "@tercet/run";
import type { Logger } from "@tercet/runtime";
import type { Context, MiddlewareHandler } from "hono";
import * as z from "zod";
import type { AccessRules } from "../access/access-rules.ts";
import type { Authenticate, Caller } from "../access/authenticate.ts";
import type { TokenRole } from "../access/tokens.ts";
import type { BusCache } from "../bus-cache.ts";
import { ErrorBody, HttpError } from "../http-errors.ts";
import { jsonResponse } from "./named-schemas.ts";
import { requireValidParameters } from "./parameters.ts";

export interface ApiDeps {
  env: Environment;
  log: Logger;
  authenticate: Authenticate;
  accessRules: AccessRules;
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
 * role and of its access to the run in the path, the refusal of unknown query parameters, and the error responses.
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

/** Also logs who made each change that was accepted. */
function requireRole(role: TokenRole): MiddlewareHandler<ApiEnv> {
  return async (context, next) => {
    const { method, path } = context.req;
    const { authenticate, accessRules } = context.var.deps;
    const token = authenticate(context.req.header("authorization"), role);
    const caller = { ...token, rules: await accessRules.of(token.name) };
    const runId = Name.safeParse(context.req.param("run_id")).data;
    // An erasure looks at each record itself, so that it can finish one whose log has gone.
    if (runId && method !== "DELETE") await requireAccess(caller, runId, context.var.deps);
    context.set("caller", caller);
    await next();
    if (method !== "GET" && method !== "HEAD" && !context.error)
      context.var.deps.log.info(
        { principal: caller.name, method, path, status: context.res.status },
        "accepted",
      );
  };
}

/** The words are the same for another's run as for a run that does not exist. */
async function requireAccess(caller: Caller, runId: string, { requireCache }: ApiDeps): Promise<void> {
  if (caller.rules.length === 0) return;
  const ownership = await readOwnership(requireCache().bus, runId);
  if (!ownership || !mayAccess(caller, ownership)) throw noSuchRunError(runId);
}

export function requireUnrestricted({ name, rules }: Caller): void {
  if (rules.length > 0)
    throw new HttpError(
      403,
      `This is about the whole deployment, and the token ${name} is bound to its own runs.`,
    );
}
