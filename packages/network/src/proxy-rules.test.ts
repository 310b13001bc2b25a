import { execFile } from "node:child_process";
import { createServer } from "node:net";
import { afterAll, expect, test } from "vitest";
import { listen } from "../../../test/support/files.ts";
import { need } from "../../../test/support/programs.ts";
import { findProxy } from "./index.ts";

/** Three listeners that only note a connection: two proxies, and the server itself. */
const reached = [];
const servers = [];
async function startListener(name) {
  const server = createServer((socket) => {
    reached.push(name);
    socket.destroy();
  });
  servers.push(server);
  return `127.0.0.1:${await listen(server)}`;
}
const [A, B, SERVER] = await Promise.all(["A", "B", "direct"].map(startListener));
afterAll(() => servers.map((server) => server.close()));

function routeOf(address, env) {
  const proxy = findProxy(address, env);
  return proxy ? { [A]: "A", [B]: "B" }[`${proxy.host}:${proxy.port}`] : "direct";
}

/** `--connect-to` keeps curl on loopback whatever the address is, and does not change its choice of proxy. */
async function findCurlsRoute(address, env) {
  const args = ["-q", "--globoff", "--connect-to", `::${SERVER}`, address];
  reached.length = 0;
  await new Promise((resolve) =>
    execFile("curl", args, { env: { ...env, PATH: process.env.PATH } }, resolve),
  );
  return reached[0];
}

const except = (no_proxy) => ({ https_proxy: A, no_proxy });

test.for([
  ["https://a.test", {}, "direct"],
  ["https://a.test", { HTTPS_PROXY: `http://${A}/` }, "A"],
  ["https://a.test", { https_proxy: A, HTTPS_PROXY: B }, "A"],
  ["https://a.test", { https_proxy: "", HTTPS_PROXY: B }, "B"],
  ["https://a.test", { http_proxy: A }, "direct"],
  ["http://a.test", { https_proxy: A }, "direct"],
  ["http://a.test", { http_proxy: `me:p%40ss@${A}`, ALL_PROXY: B }, "A"],
  ["http://a.test", { all_proxy: A, ALL_PROXY: B }, "A"],
  ["https://a.test", { ALL_PROXY: `socks5h://${B}` }, "B"],
  ["https://a.test", { HTTPS_PROXY: `HTTP://${A}` }, "A"],
  ["https://a.test", { ...except("b.test"), NO_PROXY: "a.test" }, "A"],
  ["https://a.test", { ...except(""), NO_PROXY: "a.test" }, "direct"],
  ["https://a.test", except("*"), "direct"],
  ["https://x.a.test:8443", except("b.test , A.TEST"), "direct"],
  ["https://a.test", except(".a.test"), "direct"],
  ["https://a.test.", except("a.test"), "direct"],
  ["https://a.test", except("a.test."), "direct"],
  ["https://xa.test", except("a.test"), "A"],
  ["https://a.test", except("x.a.test,,."), "A"],
  ["https://a.test", except("a.test:8443"), "A"],
  ["https://192.0.2.7", except("192.0.2.7"), "direct"],
  ["https://192.0.2.7", except("192.0.2.0/24"), "direct"],
  ["https://192.0.2.7", except("192.0.2.8/29,192.0.2.7/99"), "A"],
  ["https://192.0.2.7", except("2.7"), "A"],
  ["https://[2001:db8::7]", except("2001:db8::7"), "direct"],
  ["https://[2001:db8::7]", except("2001:db9::/32"), "A"],
])("%s is routed as curl routes it (case %#)", async ([address, env, route], context) => {
  need("curl", context);
  expect([routeOf(address, env), await findCurlsRoute(address, env)]).toEqual([route, route]);
});

test.each([
  ["http://a.test", { HTTP_PROXY: A }, "A"],
  ["https://localhost:8443", except(""), "direct"],
  ["https://app.localhost", except(""), "direct"],
  ["https://127.0.0.2", except(""), "direct"],
  ["https://[::1]", except(""), "direct"],
  ["https://x.a.test", except("*.a.test"), "direct"],
  ["https://a.test", except("b.test,*"), "direct"],
  ["https://a.test", except("a.test:443"), "direct"],
  ["https://[2001:db8::7]", except("2001:db8:0::7"), "direct"],
  ["https://[2001:db8::7]", except("2001:db8::/32"), "direct"],
  ["https://[2001:db8::7]:8443", except("[2001:db8::7]:8443"), "direct"],
])("%s is routed by a rule that curl 7.88 lacks (case %#)", (address, env, route) => {
  expect(routeOf(address, env)).toBe(route);
});

test("a proxy with no port has curl's default, and a written 80 is kept", () => {
  const values = ["proxy.test", "http://proxy.test:80", "https://proxy.test", "socks5://proxy.test:443"];
  const ports = values.map((https_proxy) => findProxy("https://a.test", { https_proxy }).port);
  expect(ports).toEqual([1080, 80, 443, 443]);
});

test.each([
  "ftp://me:secret@a",
  "http://",
  "a:secret",
  "http://me:1/secret@a",
  "http://me:secret#@a",
  "a b",
  "a\nb",
])("%j is refused without being quoted", (HTTPS_PROXY) => {
  expect(() => findProxy("https://a.test", { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY must be(?!.*secret)/);
});
