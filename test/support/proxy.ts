import { createServer, request as requestHttp, STATUS_CODES } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { createAuthority } from "./authority.ts";
import { listen } from "./files.ts";

export const PROXY_PASSWORD = "pr0xy/p@ss word";

/**
 * A company's network, on loopback. `hosts` maps made-up names, which only this proxy can resolve, to the ports
 * of plain HTTP servers:
 *
 *     const proxy = await startProxy({ hosts: { "api.example.test": port } });
 *     // With proxy.env, both https://api.example.test and http://api.example.test reach that port.
 *
 * The proxy is strict. It wants a login (407), refuses every other host, loopback included (403), and opens
 * tunnels only to port 443 (403). Behind a tunnel, a certificate from `proxy.authority` stands for the host.
 * `requests` has a line for each request, such as "CONNECT api.example.test:443 200". With `isSecure`, the proxy
 * itself is reached over TLS. Call `close` when you are done.
 */
export async function startProxy({ hosts = {}, needsLogin = true, isSecure = false } = {}) {
  const authority = createAuthority();
  const [requests, sockets] = [[], new Set()];
  const track = (socket) => {
    sockets.add(socket);
    return socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  };
  const join = (near, far) => {
    for (const [from, to] of [
      [near, far],
      [far, near],
    ])
      from.on("close", () => to.end()).pipe(to);
  };
  const login = `Basic ${Buffer.from(`worker:${PROXY_PASSWORD}`).toString("base64")}`;
  const judge = ({ method, url, headers }, isAllowed) => {
    const status = needsLogin && headers["proxy-authorization"] !== login ? 407 : isAllowed ? 200 : 403;
    requests.push(`${method} ${url} ${status}`);
    return status;
  };

  const certificate = authority.issue("127.0.0.1", ...Object.keys(hosts));
  const front = createTlsServer(certificate, (client) => {
    const port = hosts[client.servername];
    if (port) join(track(client), track(connect(port, "127.0.0.1")));
    else client.destroy();
  });
  const frontPort = await listen(front);

  const server = isSecure ? createHttpsServer(certificate) : createServer();
  server.on("connection", track);
  server.on("connect", (request, client) => {
    const [host, port] = request.url.split(":");
    const status = judge(request, Object.hasOwn(hosts, host) && port === "443");
    const challenge =
      status === 407 ? 'Proxy-Authenticate: Basic realm="company"\r\nConnection: close\r\n' : "";
    const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${challenge}\r\n`;
    if (status !== 200) return void track(client).end(head);
    track(client).write(head);
    join(client, track(connect(frontPort, "127.0.0.1")));
  });
  server.on("request", (request, response) => {
    const url = request.url.startsWith("http://") ? new URL(request.url) : undefined;
    const status = judge(request, Object.hasOwn(hosts, url?.hostname) && request.headers.host === url.host);
    if (status !== 200)
      return void response.writeHead(status, { "proxy-authenticate": "Basic" }).end("Refused by the proxy");
    const { "proxy-authorization": _, ...headers } = request.headers;
    const [path, port, { method }] = [url.pathname + url.search, hosts[url.hostname], request];
    const onward = requestHttp({ host: "127.0.0.1", port, path, method, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
    });
    response.on("close", () => onward.destroy());
    request.pipe(onward.on("error", () => response.destroy()));
  });

  const port = await listen(server);
  const credentials = needsLogin ? `worker:${encodeURIComponent(PROXY_PASSWORD)}@` : "";
  const url = `${isSecure ? "https" : "http"}://${credentials}127.0.0.1:${port}`;
  return {
    url,
    port,
    authority,
    requests,
    env: { HTTP_PROXY: url, HTTPS_PROXY: url, NODE_EXTRA_CA_CERTS: authority.file },
    close() {
      for (const socket of sockets) socket.destroy();
      for (const each of [server, front]) each.close();
    },
  };
}
