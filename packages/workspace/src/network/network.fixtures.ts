import { createServer } from "node:http";
import { connect } from "node:net";
import { onTestFinished, vi } from "vitest";
import { listen } from "../../../../test/support/files.ts";
import { runWith } from "../sandbox/sandbox.fixtures.ts";

export const runSetupWith = (workspace, command, options) =>
  runWith(workspace, command, { network: "registries", ...options });

/** Listens on loopback until the test ends, and gives the port. */
export function serve(server) {
  onTestFinished(() => {
    server.closeAllConnections?.();
    server.close();
  });
  return listen(server);
}

/**
 * Gives the service a proxy with a password, which stands in for the whole internet: it records each request,
 * and carries it to a port of this machine's loopback whatever host it names.
 */
export async function stubOuterProxy({
  tunnelPort,
  answer = (_request, response) => response.end("outside"),
}) {
  const requests = [];
  const record = ({ method, url, headers }) => {
    const login = Buffer.from(headers["proxy-authorization"]?.slice(6) ?? "", "base64").toString();
    requests.push({ line: `${method} ${url}`, host: headers.host, login });
  };
  const proxy = createServer((request, response) => {
    record(request);
    answer(request, response);
  });
  proxy.on("connect", (request, client) => {
    record(request);
    const server = connect(tunnelPort, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const [from, to] of [
      [client, server],
      [server, client],
    ])
      from.on("error", () => to.destroy()).pipe(to);
  });
  const address = `http://me:p%40ssword@127.0.0.1:${await serve(proxy)}`;
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) vi.stubEnv(name, address);
  return requests;
}
