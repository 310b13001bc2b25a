import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { InputError, messageOf } from "@tercet/base";

/**
 * Answers `/healthz` for as long as the process runs, since a restart cures no outage, and `/readyz`
 * only while it can consume, and `/metrics`. Resolves to a function that stops it.
 */
export async function serveHealth(
  port: number | undefined,
  { findProblem, scrape }: { findProblem(): string | undefined; scrape?: RequestListener },
): Promise<() => void> {
  if (port === undefined) return () => {};
  const server = createServer((request, response) => {
    const path = request.url?.split("?", 1)[0];
    if (path === "/metrics" && scrape) return scrape(request, response);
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
