import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { InputError, messageOf } from "@tercet/base";
import type { Status } from "@tercet/bus";

interface HealthSources {
  findProblem(): string | undefined;
  scrape?: RequestListener;
  /** Only an orchestrator may read every queue. */
  readStatus?(): Promise<Status>;
}

/**
 * Answers `/healthz` for as long as the process runs, since a restart cures no outage, and `/readyz`
 * only while it can consume, `/metrics` and `/status`. Resolves to a function that stops it.
 */
export async function serveHealth(
  port: number | undefined,
  { findProblem, scrape, readStatus }: HealthSources,
): Promise<() => void> {
  if (port === undefined) return () => {};
  const server = createServer((request, response) => {
    const path = request.url?.split("?", 1)[0];
    if (path === "/metrics" && scrape) return scrape(request, response);
    if (path === "/status" && readStatus)
      return void readStatus().then(
        (status) =>
          response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(status)),
        () => response.writeHead(503).end("NATS cannot be reached\n"),
      );
    const problem = path === "/readyz" ? findProblem() : undefined;
    const [status, text] =
      path !== "/healthz" && path !== "/readyz" ? [404, "not found"] : [problem ? 503 : 200, problem ?? "ok"];
    response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
  });
  await once(server.listen(port), "listening").catch((error: unknown) => {
    throw new InputError(`TERCET_HEALTH_PORT must be a free port: ${messageOf(error)}`);
  });
  return () => server.close().closeAllConnections();
}
