import { OpenAPIHono } from "@hono/zod-openapi";
import type { ApiDeps, ApiEnv } from "./define-route.ts";
import { registerNamedSchemas } from "./named-schemas.ts";
import { readAttemptRoute, readImageRoute, readResultRoute } from "./routes/attempts.ts";
import { listBlueprintsRoute } from "./routes/blueprints.ts";
import { readCallerRoute } from "./routes/caller.ts";
import {
  answerRequestRoute,
  cancelRunRoute,
  labelVerdictRoute,
  readCommandRoute,
  retryRunRoute,
  signalRunRoute,
  tellRunRoute,
} from "./routes/commands.ts";
import { readDiffRoute, readHunksRoute } from "./routes/diffs.ts";
import { eraseRunRoute, eraseScopeRoute } from "./routes/erase.ts";
import { followRunRoute } from "./routes/events.ts";
import { listDeadLettersRoute, readWorkersRoute } from "./routes/fleet.ts";
import { readJournalRoute } from "./routes/journals.ts";
import { listRequestsRoute, readRequestRoute } from "./routes/requests.ts";
import { listRunsRoute, readOutputRoute, readRunRoute } from "./routes/runs.ts";
import { readStatsRoute } from "./routes/stats.ts";
import { submitGoalRoute } from "./routes/submit-goal.ts";

const ROUTES = [
  submitGoalRoute,
  listRunsRoute,
  readRunRoute,
  followRunRoute,
  readJournalRoute,
  readAttemptRoute,
  readResultRoute,
  readImageRoute,
  readDiffRoute,
  readHunksRoute,
  readOutputRoute,
  tellRunRoute,
  signalRunRoute,
  cancelRunRoute,
  retryRunRoute,
  labelVerdictRoute,
  readCommandRoute,
  eraseRunRoute,
  eraseScopeRoute,
  listRequestsRoute,
  readRequestRoute,
  answerRequestRoute,
  listBlueprintsRoute,
  readWorkersRoute,
  listDeadLettersRoute,
  readStatsRoute,
  readCallerRoute,
];

/** Every route under `/api`, and the OpenAPI document that describes them. */
export function createApi(deps: ApiDeps) {
  const api = new OpenAPIHono<ApiEnv>().basePath("/api");
  api.use((context, next) => {
    context.set("deps", deps);
    return next();
  });
  api.openapiRoutes(ROUTES);

  registerNamedSchemas(api.openAPIRegistry);
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  api.doc31("/openapi.json", {
    openapi: "3.1.0",
    info: { title: "Tercet", version: "1" },
    security: [{ token: [] }],
  });
  return api;
}
