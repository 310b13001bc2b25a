import dns from "node:dns/promises";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { folderWith, freePort } from "../../../../test/support/files.ts";
import { need } from "../../../../test/support/programs.ts";
import { runSetupWith, serve, stubOuterProxy } from "./network.fixtures.ts";

beforeEach((context) => {
  need("bwrap", context);
  need("curl", context);
});

async function serveText(text) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(text);
  });
  return { port: await serve(server), requests };
}

/** Asks directly, by plain proxy, and through a tunnel. */
const everyWayTo = (address) =>
  ["", "--noproxy ''", "--noproxy '' --proxytunnel"].map((way) => `curl -fs ${way} ${address}`).join("; ");

test("the machine's loopback is closed, and the result names the host and the key that allows it", async () => {
  const [closed, listed] = [await serveText("closed"), await serveText("open ")];
  const root = folderWith({ ".npmrc": `registry=http://127.0.0.1:${closed.port}/` });
  const { output } = await runSetupWith(
    { setup_hosts: [`localhost:${listed.port}`] },
    `${everyWayTo(`localhost:${listed.port}`)}; ${everyWayTo(`127.0.0.1:${closed.port}`)}`,
    { root, isLocalStack: true },
  );
  expect(closed.requests).toEqual([]);
  expect(output).toBe(
    `open open open \n[Setup may reach only package registries, so Tercet refused 127.0.0.1:${closed.port}. To allow a host, add it to workspace.setup_hosts in the config.]\n`,
  );
});

test("a configured registry on loopback works beside setup's own server, and its password stays outside", async () => {
  const { port } = await serveText("registry ");
  vi.stubEnv("npm_config_registry", `http://me:hunter2@127.0.0.1:${port}/`);
  const ownServer = `node -e 'http.createServer((_, answer) => answer.end("own ")).listen(8000, "127.0.0.1", () => child_process.exec("curl -s 127.0.0.1:8000", (_, text) => process.exit(+!process.stdout.write(text))))'`;
  const { output } = await runSetupWith({}, `curl -s $npm_config_registry; ${ownServer}; env`);
  expect(output).toMatch(/^registry own /);
  expect(output).not.toContain("hunter2");
});

test("the service's own proxy carries what is allowed, with a password that the command never sees", async () => {
  const { port } = await serveText("tunnel ");
  const answer = (request, response) =>
    response
      .writeHead(request.url.endsWith("missing") ? 404 : 200)
      .end(`plain ${request.url.endsWith("missing") ? "ssword" : ""}`);
  const requests = await stubOuterProxy({ tunnelPort: port, answer });
  const { output } = await runSetupWith(
    { setup_hosts: ["*.listed.test"] },
    `curl -s -H 'Host: other.test' a.listed.test/x; curl -sp b.listed.test:443; curl -s a.listed.test/missing
     curl -s -X TRACE a.listed.test; curl -s other.test; curl -sp a.listed.test:22; cat /proc/*/environ /proc/*/cmdline`,
  );
  const login = "me:p@ssword";
  expect(requests).toEqual([
    { line: "GET http://a.listed.test/x", host: "a.listed.test", login },
    { line: "CONNECT b.listed.test:443", host: "b.listed.test:443", login },
    { line: "GET http://a.listed.test/missing", host: "a.listed.test", login },
  ]);
  expect(output).toMatch(/^plain tunnel .*refused other\.test:80, a\.listed\.test:22\./s);
  expect(output).not.toContain("ssword");
});

test("the service's own proxy may speak SOCKS", async () => {
  const replies = [
    "\x05\0",
    `\x05\0\0\x01${"\0".repeat(6)}`,
    "HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nsocks ",
  ];
  const proxy = createTcpServer((socket) => {
    const left = [...replies];
    socket.on("error", () => {}).on("data", () => socket.write(left.shift()));
  });
  const address = `socks5h://127.0.0.1:${await serve(proxy)}`;
  for (const name of ["http_proxy", "https_proxy"]) vi.stubEnv(name, address);
  const { output } = await runSetupWith({ setup_hosts: ["listed.test"] }, everyWayTo("listed.test"));
  expect(output).toBe("socks socks socks ");
});

test("a tunnel to an allowed host cannot greet another site at the same address", async () => {
  const greetings = [];
  const server = createTcpServer((socket) =>
    socket.once("data", (bytes) => {
      greetings.push(/\w+\.test/.exec(bytes.toString("latin1"))?.[0]);
      socket.destroy();
    }),
  );
  await stubOuterProxy({ tunnelPort: await serve(server) });
  const { output } = await runSetupWith(
    { setup_hosts: ["listed.test"] },
    ["other.test", "192.0.2.1", "listed.test"]
      .map((name) => `curl -s --connect-to ::listed.test: https://${name}`)
      .join("; "),
  );
  expect(greetings).toEqual(["listed.test"]);
  expect(output).toMatch(/named no server.*refused other\.test:443/s);
});

test("an allowed name leads to loopback only if that address is listed too", async () => {
  const { port, requests } = await serveText("reached ");
  const lookup = vi.spyOn(dns, "lookup").mockResolvedValue([{ address: "127.0.0.1", family: 4 }]);
  onTestFinished(() => lookup.mockRestore());
  const [name, command] = [`mirror.test:${port}`, everyWayTo(`mirror.test:${port}`)];
  const { output } = await runSetupWith({ setup_hosts: [name] }, command);
  expect(output).toContain(`refused 127.0.0.1:${port} (the local address of mirror.test)`);
  expect(requests).toEqual([]);
  const listed = await runSetupWith({ setup_hosts: [name, `127.0.0.1:${port}`] }, command);
  expect(listed.output).toBe("reached reached reached ");
});

test("an allowed host that is down is reported with the cause", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const { output } = await runSetupWith({ setup_hosts: [address] }, everyWayTo(address));
  expect(output).toBe(`\n[${address} could not be reached: connect ECONNREFUSED ${address}.]\n`);
});

test("the command inherits no channel to the service, and the service keeps no socket afterwards", async () => {
  const port = await serve(createTcpServer((socket) => socket.on("error", () => {}).resume()));
  const run = (command) => runSetupWith({ setup_hosts: [`127.0.0.1:${port}`] }, command);
  const listChannels = "ls /proc/$$/fd; env | grep NODE_CHANNEL; ls -l /proc/1/fd | grep -c socket";
  expect(await run(listChannels)).toEqual(await runSetupWith({}, listChannels, { network: "none" }));
  const countOpen = () => readdirSync("/proc/self/fd").length;
  const before = countOpen();
  await run(
    `curl -s 127.0.0.1:${port} & curl -s --noproxy '' 127.0.0.1:${port} & curl -spm 0.2 --noproxy '' 127.0.0.1:${port}`,
  );
  await expect.poll(countOpen).toBeLessThanOrEqual(before);
});

test("only a local stack reads the user's settings, and passes on their addresses and certificates alone", async () => {
  const { port } = await serveText("mirror ");
  const address = `http://me:hunter2@127.0.0.1:${port}/it's/`;
  const home = folderWith({
    ".npmrc": `@ours:registry=${address}\n//127.0.0.1:${port}/:_authToken=hunter2\n`,
    ".m2/settings.xml": "<settings><password>hunter2</settings>",
    "company.pem": "certificates ",
    "global-npmrc": "registry=https://mirror.invalid/\n",
  });
  vi.stubEnv("HOME", home);
  vi.stubEnv("SSL_CERT_FILE", join(home, "company.pem"));
  vi.stubEnv("npm_config_globalconfig", join(home, "global-npmrc"));
  const command = `cat $SSL_CERT_FILE; curl -s 127.0.0.1:${port}; cat ~/.npmrc 2>/dev/null`;
  expect((await runSetupWith({}, command)).output).toBe("certificates ");
  expect((await runSetupWith({}, command, { isLocalStack: true })).output).toBe(
    `certificates mirror registry=https://mirror.invalid/\n@ours:registry=http://127.0.0.1:${port}/it's/\n\n[${home}/.m2/settings.xml is not valid, so its registries were not used.]\n`,
  );
});
