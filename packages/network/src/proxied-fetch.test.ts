import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import undiciTimers from "undici/lib/util/timers.js";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createAuthority } from "../../../test/support/authority.ts";
import { folderWith, freePort, listen } from "../../../test/support/files.ts";
import { startProxy } from "../../../test/support/proxy.ts";
import {
  describeConnectionFailure,
  proxiedFetch,
  proxiedFetchWithoutTimeLimit,
  wasNeverSent,
} from "./index.ts";

const HOST = "api.example.test";
const openStreams = [];

async function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://any");
  if (pathname === "/redirect") return response.writeHead(307, { location: searchParams.get("to") }).end();
  if (pathname === "/drop") return request.socket.destroy();
  if (pathname === "/stream") {
    openStreams.push(response);
    return response.write("first");
  }
  const { method, url, headers } = request;
  const body = gzipSync(JSON.stringify({ method, url, headers, body: await text(request) }));
  response.writeHead(200, { "content-encoding": "gzip", "set-cookie": ["a=1", "b=2"] }).end(body);
}

const server = createServer(answer);
const port = await listen(server);
const proxy = await startProxy({ hosts: { [HOST]: port } });
const stubEnv = (env) => Object.entries(env).map(([name, value]) => vi.stubEnv(name, value));

function serve(other) {
  onTestFinished(() => void other.close());
  return listen(other);
}

async function failureOf(address, init) {
  const error = await proxiedFetch(address, init).then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  const words = describeConnectionFailure(new Error("An SDK's wrapper", { cause: error }), address);
  expect(words + inspect(error, { depth: 9 })).not.toMatch(/pr0xy|hunter2/);
  return { words, wasNeverSent: wasNeverSent(error) };
}

afterEach(() => {
  vi.unstubAllEnvs();
  proxy.requests.length = 0;
});
afterAll(() => {
  proxy.close();
  server.close().closeAllConnections();
});

test.each([
  ["https", `CONNECT ${HOST}:443 200`],
  ["http", `POST http://${HOST}/orders?a=1 200`],
])("an %s request goes through the proxy, which alone gets the login", async (scheme, line) => {
  stubEnv(proxy.env);
  const init = {
    method: "POST",
    headers: new Headers({ "x-key": "k", "Content-Length": "3" }),
    body: new URLSearchParams({ b: "2" }),
  };
  const response = await proxiedFetch(new Request(`${scheme}://${HOST}/orders?a=1`, init));
  expect(response).toBeInstanceOf(Response);
  expect(response.headers.getSetCookie()).toEqual(["a=1", "b=2"]);
  const seen = await response.json();
  expect(seen).toMatchObject({ url: "/orders?a=1", body: "b=2", headers: { host: HOST, "x-key": "k" } });
  expect(seen.headers).not.toHaveProperty("proxy-authorization");
  expect(proxy.requests).toEqual([line]);
});

test.each(["https", "http"])("an %s answer streams, and an abort closes it", async (scheme) => {
  stubEnv(proxy.env);
  const stop = new AbortController();
  const reader = (await proxiedFetch(`${scheme}://${HOST}/stream`, { signal: stop.signal })).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe("first");
  const closed = once(openStreams.pop(), "close");
  stop.abort();
  await expect(reader.read()).rejects.toMatchObject({ name: "AbortError" });
  await closed;
});

test("each redirect gets its own route, and loopback is never sent to the proxy", async () => {
  stubEnv(proxy.env);
  const via = (origin, to) => `${origin}/redirect?to=${encodeURIComponent(to)}`;
  const local = `http://127.0.0.1:${port}`;
  const seen = await (await proxiedFetch(via(local, via(`http://${HOST}`, `${local}/end`)))).json();
  expect(seen.url).toBe("/end");
  expect(seen.headers).not.toHaveProperty("proxy-authorization");
  expect(proxy.requests).toEqual([expect.stringContaining(`GET http://${HOST}/redirect`)]);
});

test("a proxy may itself be reached over TLS", async () => {
  const secure = await startProxy({ hosts: { [HOST]: port }, isSecure: true });
  onTestFinished(secure.close);
  stubEnv(secure.env);
  for (const scheme of ["http", "https"])
    expect((await proxiedFetch(`${scheme}://${HOST}`)).status).toBe(200);
  stubEnv({ NODE_EXTRA_CA_CERTS: "" });
  expect((await failureOf(`https://${HOST}`)).words).toContain("the proxy's certificate is not trusted");
});

test("a SOCKS proxy is given the name and the login", async () => {
  const asked = [];
  const socks = createTcpServer(async (client) => {
    const exchange = async (...reply) => {
      const [bytes] = await once(client, "data");
      asked.push(bytes.toString("latin1"));
      client.write(Buffer.from(reply.map((byte) => byte ?? Number(!bytes.includes("hunter2")))));
    };
    client.on("error", () => undefined);
    await exchange(5, 2);
    await exchange(1, undefined);
    await exchange(5, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    client.pipe(connect(port, "127.0.0.1")).pipe(client);
  });
  const address = `127.0.0.1:${await serve(socks)}`;
  stubEnv({ ALL_PROXY: `socks5://me:hunter2@${address}` });
  expect((await (await proxiedFetch(`http://${HOST}/a`)).json()).url).toBe("/a");
  expect(asked[2]).toContain(HOST);
  stubEnv({ ALL_PROXY: `socks5://me:pr0xy@${address}` });
  expect((await failureOf(`http://${HOST}`)).words).toContain("did not accept the login in ALL_PROXY");
});

test("each variable adds its authorities to those of the others", async () => {
  const authority = createAuthority();
  const address = `https://127.0.0.1:${await serve(createHttpsServer(authority.issue("127.0.0.1"), answer))}`;
  expect(await failureOf(address)).toEqual({
    words: expect.stringMatching(/the server's certificate is not trusted .* set NODE_EXTRA_CA_CERTS/),
    wasNeverSent: true,
  });
  const folder = folderWith();
  copyFileSync(authority.file, join(folder, "0123abcd.0"));
  const settings = {
    CURL_CA_BUNDLE: authority.file,
    SSL_CERT_FILE: authority.file,
    SSL_CERT_DIR: `/none:${folder}`,
  };
  for (const [name, value] of Object.entries(settings)) {
    vi.unstubAllEnvs();
    stubEnv({ ...proxy.env, [name]: value });
    for (const each of [address, `https://${HOST}`]) expect((await proxiedFetch(each)).status).toBe(200);
  }
  expect((await failureOf(address.replace("127.0.0.1", "localhost"))).words).toContain("is for another name");
});

test.each([
  [{ HTTPS_PROXY: "ftp://me:hunter2@127.0.0.1" }, "HTTPS_PROXY must be the address of"],
  [{ SSL_CERT_FILE: "/none/ca.pem" }, "SSL_CERT_FILE names a file that cannot be read"],
  [{ SSL_CERT_DIR: "/none" }, "SSL_CERT_DIR names no folder"],
  [{ CURL_CA_BUNDLE: import.meta.filename }, "holds no certificate"],
])("%j is named as the mistake, and does not stop a request to loopback", async (env, words) => {
  stubEnv({ ...proxy.env, ...env });
  expect(await failureOf(`https://${HOST}`)).toEqual({
    words: expect.stringContaining(words),
    wasNeverSent: true,
  });
  expect((await proxiedFetch(`http://127.0.0.1:${port}`)).status).toBe(200);
  expect(proxy.requests).toEqual([]);
});

test.each(["https", "http"])("a proxy's 407 to an %s request is explained", async (scheme) => {
  const variable = `${scheme.toUpperCase()}_PROXY`;
  stubEnv({ [variable]: `127.0.0.1:${proxy.port}` });
  expect(await failureOf(`${scheme}://${HOST}/?key=hunter2`)).toEqual({
    words: `${HOST} could not be reached through the proxy 127.0.0.1:${proxy.port} (${variable}): the proxy answered with 407. It wants a login. Set ${variable} to http://USER:PASSWORD@127.0.0.1:${proxy.port}.`,
    wasNeverSent: true,
  });
  stubEnv({ [variable]: `me:hunter2@127.0.0.1:${proxy.port}` });
  expect((await failureOf(`${scheme}://${HOST}`)).words).toContain("did not accept the login");
});

test("a failure says whether the proxy or the server is at fault", async () => {
  const closed = `127.0.0.1:${await freePort()}`;
  stubEnv(proxy.env);
  expect((await failureOf(`https://${HOST}:8443`)).words).toContain(
    `403. Ask for ${HOST}:8443 to be allowed`,
  );
  expect((await failureOf(`http://${closed}`)).words).toBe(
    `${closed} could not be reached: the server refused the connection (ECONNREFUSED). Check the address, and that the server is running.`,
  );
  expect((await failureOf(`https://127.0.0.1:${port}`)).words).toContain("the server does not speak TLS");
  stubEnv({ HTTPS_PROXY: closed });
  expect((await failureOf(`https://${HOST}`)).words).toMatch(
    /the proxy refused the connection.*Check HTTPS_PROXY/,
  );
  stubEnv({ HTTPS_PROXY: `127.0.0.1:${await serve(createTcpServer((socket) => socket.destroy()))}` });
  expect((await failureOf(`https://${HOST}`)).words).toContain("the proxy closed the connection");
  for (const [reply, words] of [
    ["HTTP/1.1 401 Unauthorized\r\n\r\n", "did not accept the login"],
    ["\x05\x00", "the proxy does not speak HTTP"],
  ]) {
    const odd = createTcpServer((socket) =>
      socket.on("error", () => undefined).once("data", () => socket.end(reply)),
    );
    stubEnv({ HTTPS_PROXY: `me:hunter2@127.0.0.1:${await serve(odd)}` });
    expect((await failureOf(`https://${HOST}`)).words).toContain(words);
  }
});

test("a request that a server may have acted on does not count as never sent", async () => {
  stubEnv(proxy.env);
  const post = { method: "POST", body: "{}" };
  for (const origin of [`http://127.0.0.1:${port}`, `http://${HOST}`, `https://${HOST}`])
    expect((await failureOf(`${origin}/drop`, post)).wasNeverSent).toBe(false);
  expect(await failureOf(`https://${HOST}/redirect?to=https://other.example.test`, post)).toEqual({
    words: expect.stringContaining(`other.example.test, to which ${HOST} redirected,`),
    wasNeverSent: false,
  });
});

test("a name that is not found comes with advice about proxies, and other errors lose their addresses", () => {
  const notFound = Object.assign(new Error("getaddrinfo"), { code: "ENOTFOUND" });
  const describe = (error) => describeConnectionFailure(error, `https://${HOST}`);
  expect(describe(notFound)).toMatch(/name was not found .* If your network needs one, set HTTPS_PROXY/);
  stubEnv({ ...proxy.env, NO_PROXY: "example.test" });
  expect(describe(new AggregateError([notFound]))).toContain("because NO_PROXY covers this host");
  expect(describe(new Error("Bad https://me:hunter2@a.test/x?key=hunter2"))).toContain(": Bad a.test. ");
});

test("a request with no time limit outlasts the silence that ends an ordinary one", async () => {
  const responses = [];
  const silent = createServer((_request, response) => responses.push(response));
  onTestFinished(() => silent.close().closeAllConnections());
  const url = `http://127.0.0.1:${await listen(silent)}`;
  let failure = "";
  proxiedFetch(url).catch((error) => {
    failure = describeConnectionFailure(error, url);
  });
  const unlimited = proxiedFetchWithoutTimeLimit(url);
  await expect.poll(() => responses.length).toBe(2);
  await expect.poll(() => undiciTimers.tick(301_000) ?? failure).toContain("timed out");
  for (const response of responses) response.end("late");
  expect(await (await unlimited).text()).toBe("late");
});
