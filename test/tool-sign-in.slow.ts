import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BusError, connectBus, readToolLogin, storeToolLogin } from "@tercet/bus";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { serveProtectedShop, signInAt, startAuthorizationServer } from "./support/authorization-server.ts";
import { folderWith, freePort } from "./support/files.ts";
import { serveShop } from "./support/http-tool-server.ts";
import { startTercet, TERCET, tercet } from "./support/processes.ts";
import { callStep, goalOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";
import { openToolbox } from "./support/toolbox.ts";

const CALLBACK_PORT = await freePort();
const SECRET = "the-secret-of-the-client";
const service = {
  client_secret: SECRET,
  grant_types: ["client_credentials"],
  redirect_uris: [],
  response_types: [],
};
const CLIENTS = [
  { ...service, client_id: "robot" },
  {
    client_id: "desk",
    client_secret: SECRET,
    grant_types: ["authorization_code", "refresh_token"],
    redirect_uris: [`http://localhost:${CALLBACK_PORT}/callback`],
  },
];

async function protectedShop(kind = "sessions", options = {}) {
  const authority = await startAuthorizationServer({ clients: CLIENTS, ...options });
  const shop = await serveProtectedShop(kind, authority);
  return { authority, shop, close: () => [shop.close(), authority.close()] };
}

async function setUp(kind, options) {
  const made = await protectedShop(kind, options);
  onTestFinished(made.close);
  return made;
}

const lasting = await protectedShop("newest");
afterAll(lasting.close);
const stack = useStack({ config: { mcpServers: { "my shop": { url: lasting.shop.url } } } });

const folderFor = (server) => folderWith({ "tercet.yaml": { mcpServers: { shop: server } } });
const pageIn = (text) => /^ {2}(http\S+)$/m.exec(text)?.[1];

/** Runs `tercet login`, and has a person sign in whose browser is on the same machine. */
async function logIn(server, { name = "shop", cwd = folderFor(server), env = stack.env, refuses } = {}) {
  const running = startTercet(["login", name, "--no-browser"], { cwd, env });
  await running.printed("open this page");
  await fetch(await signInAt(pageIn(running.stderr), { refuses }));
  return running.done;
}

async function busOf(key) {
  const bus = await connectBus(stack.envOf(key), { name: "test" });
  onTestFinished(() => bus.close());
  return bus;
}

const executorOf = async (server, bus) =>
  openToolbox({ shop: server }, { bus: bus ?? (await busOf("executor")) });

/** Changes the stored login, as time or another executor would. */
async function amendLogin({ url }, changes) {
  const [bus, owner] = [await busOf("executor"), { name: "shop", url }];
  const { login } = await readToolLogin(bus, owner);
  await storeToolLogin(bus, owner, { login: { ...login, ...changes } });
}

async function signedIn(kind) {
  const { authority, shop } = await setUp(kind);
  const server = { url: shop.url };
  expect(await logIn(server)).toMatchObject({ code: 0, stdout: "Signed in to shop.\n" });
  return { authority, shop, server };
}

describe("a service with client credentials", () => {
  const serverOf = ({ shop, authority }, more) => ({
    url: shop.url,
    oauth: {
      grant: "client_credentials",
      issuer: authority.issuer,
      client_id: "robot",
      client_secret: SECRET,
      ...more,
    },
  });

  test.each(["newest", "sessions", "sse"])(
    "uses a %s server, and replaces a token that is refused",
    async (kind) => {
      const made = await setUp(kind);
      const toolbox = await executorOf(serverOf(made));
      expect((await toolbox.call("shop__whoami")).text).toBe("You sent [secret shop access_token]");
      await made.authority.revokeAccessTokens();
      expect(await toolbox.call("shop__pay")).toMatchObject({ ok: true, text: "Payment 1" });
      expect(made.authority.grants).toEqual(["client_credentials", "client_credentials"]);
      expect(toolbox.logged).toEqual([]);
    },
  );

  test("replaces a token before it expires", async () => {
    const made = await setUp();
    made.authority.tokenSeconds = 3;
    const toolbox = await executorOf(serverOf(made));
    await expect.poll(() => toolbox.reconnect().then(() => made.authority.grants.length)).toBeGreaterThan(1);
    expect(made.shop.received("initialize")).toHaveLength(1);
  });

  test("is told of a wrong secret, and does not keep trying it", async () => {
    const made = await setUp();
    const toolbox = await executorOf(serverOf(made, { client_secret: "not-the-secret-at-all" }));
    for (let round = 0; round < 30; round++) await toolbox.reconnect();
    expect(toolbox.problems()).toEqual([
      expect.stringMatching(/answered 401.*invalid_client.*Check the client_id, client_secret/),
    ]);
    expect(made.authority.errors.length).toBeLessThan(15);
  });

  test("sends its secret only to its own issuer, whichever one the tool server names", async () => {
    const [made, other] = [await setUp(), await setUp()];
    const toolbox = await executorOf(serverOf(made, { issuer: other.authority.issuer }));
    expect(toolbox.problems()).toEqual([expect.stringContaining("Check the issuer")]);
    expect([...made.authority.grants, ...made.authority.errors]).toEqual([]);
    for (const token of other.authority.secrets) expect(toolbox.problems().join()).not.toContain(token);
  });

  test("is told which scope it lacks", async () => {
    const made = await setUp();
    const toolbox = await executorOf(serverOf(made));
    made.shop.requiredScopes = ["shop:admin"];
    const reply = await toolbox.call("shop__pay");
    expect(reply).toMatchObject({
      not_made: true,
      text: expect.stringMatching(/403.*the scope shop:admin.*oauth.scopes/),
    });
    expect((await executorOf(serverOf(made, { scopes: ["shop:admin"] }))).problems()).toEqual([]);
  });

  test("replaces a token that was revoked while a person filled in a form", async () => {
    const made = await setUp();
    const toolbox = await executorOf(serverOf(made));
    const question = await toolbox.ask("shop__ask");
    await made.authority.revokeAccessTokens();
    expect(await toolbox.accept("shop__ask", question, {})).toMatchObject({ ok: true, text: "accept" });
    expect(made.shop.received("tools/call")).toHaveLength(1);
  }, 20_000);

  test("says why an answer cannot be given, if no new token can be had", async () => {
    const made = await setUp();
    const toolbox = await executorOf(serverOf(made));
    const question = await toolbox.ask("shop__ask");
    await made.authority.revokeAccessTokens();
    made.authority.intercept = () => 503;
    await expect(toolbox.accept("shop__ask", question, {})).rejects.toThrow("shop answered 401");
  }, 20_000);

  test("does not send a refused write again once its run was stopped", async () => {
    const made = await setUp();
    const toolbox = await executorOf(serverOf(made));
    await made.authority.revokeAccessTokens();
    const waitForClearance = async () => made.shop.received("tools/call").length === 0;
    expect(await toolbox.call("shop__pay", {}, { waitForClearance })).toMatchObject({ not_made: true });
    expect(made.shop.payments).toEqual([]);
  });
});

test("a header that is refused is explained, at the start and in a call", async () => {
  const refuse = () => new Response(null, { status: 401 });
  const shop = await serveShop("sessions", { intercept: refuse });
  onTestFinished(shop.close);
  const toolbox = await executorOf({ url: shop.url, headers: { authorization: "Bearer stale-token" } });
  const advice = expect.stringContaining("shop answered 401. Check the Authorization header");
  expect(toolbox.problems()).toEqual([advice]);
  shop.intercept = (rpc) => (rpc === "tools/call" ? refuse() : undefined);
  await toolbox.reconnect();
  expect(await toolbox.call("shop__pay")).toMatchObject({ not_made: true, text: advice });
});

describe("a person's login", () => {
  test("is picked up by a running executor, is in no log or run, and ends with tercet logout", async () => {
    const { authority, shop } = lasting;
    const tools = async () => stack.cli(["tools"]).then(({ stdout, stderr }) => stdout + stderr);
    expect(await tools()).toContain("run: tercet login my_shop");
    const waiting = await stack.run(goalOf(callStep("a", "my_shop__whoami", {})));
    expect(waiting.requests).toMatchObject([
      { kind: "review", message: expect.stringContaining("tercet login my_shop") },
    ]);

    const login = await logIn(undefined, { name: "my shop", cwd: stack.folder });
    await expect.poll(tools).toContain("my_shop__pay");
    await authority.revokeAccessTokens();
    const run = await stack.run(
      goalOf(callStep("a", "my_shop__whoami", {}), callStep("b", "my_shop__pay", {})),
    );
    expect(run.steps.map(({ output }) => output)).toEqual([
      "You sent [secret my_shop access_token]",
      "Payment 1",
    ]);
    expect([shop.payments.length, authority.refreshCount()]).toEqual([1, 1]);

    const logout = await stack.cli(["logout", "my_shop"], { env: stack.envOf("admin") });
    expect(logout).toMatchObject({ code: 0, stdout: "Signed out of my_shop.\n", stderr: "" });
    expect(await authority.findToken(authority.secrets.at(-2))).toBeUndefined();
    await expect.poll(tools).toContain("run: tercet login my_shop");

    const exported = await stack.cli(["export", run.run_id]);
    const shown = JSON.stringify([
      stack.logs(),
      await stack.events(run),
      ...[login, exported].map(({ stdout, stderr }) => stdout + stderr),
    ]);
    expect(authority.secrets).toHaveLength(4);
    for (const token of authority.secrets) expect(shown).not.toContain(token);
  });

  test("is kept between commands on a temporary stack", async () => {
    const { authority, shop } = await setUp("sse");
    const cwd = folderWith({
      "tercet.yaml": { mcpServers: { shop: { url: shop.url } } },
      "goal.yaml": goalOf(callStep("a", "shop__pay", {})),
    });
    const env = { ANTHROPIC_BASE_URL: stack.model.url, ANTHROPIC_API_KEY: "test" };
    expect((await logIn(undefined, { cwd, env })).code).toBe(0);
    await authority.revokeAccessTokens();
    expect((await tercet(["tools"], { cwd, env })).stdout).toContain("shop__pay");
    await authority.revokeAccessTokens();
    expect(await tercet(["run", "--file", "goal.yaml"], { cwd, env })).toMatchObject({ code: 0 });
    expect([shop.payments.length, authority.refreshCount()]).toEqual([1, 2]);
    const log = readFileSync(join(cwd, ".tercet/services.log"), "utf8");
    for (const token of authority.secrets) expect(log).not.toContain(token);
  });

  test("is refreshed by only one of several executors, however it comes to be due", async () => {
    const { authority, shop, server } = await signedIn();
    const executors = await Promise.all([1, 2, 3, 4].map(() => executorOf(server)));
    const payEverywhere = () => Promise.all(executors.map((executor) => executor.call("shop__pay")));
    await authority.revokeAccessTokens();
    await payEverywhere();
    await amendLogin(server, { refresh_at_ms: 0 });
    await payEverywhere();
    expect([shop.payments.length, authority.refreshCount(), authority.errors]).toEqual([8, 2, []]);
  });

  test("survives an outage of the authorization server, and one of the bus in the middle of a refresh", async () => {
    const { authority, server } = await signedIn();
    const bus = await busOf("executor");
    const executor = await executorOf(server, bus);
    await amendLogin(server, { refresh_at_ms: 0 });
    authority.intercept = () => 503;
    expect(await executor.call("shop__pay")).toMatchObject({ ok: true });

    authority.intercept = () =>
      void vi.spyOn(bus, "publish").mockRejectedValueOnce(new BusError("It is down"));
    await expect.poll(() => executor.reconnect().then(authority.refreshCount)).toBe(1);
    authority.intercept = undefined;
    await executor.reconnect();
    await authority.revokeAccessTokens();
    expect(await (await executorOf(server)).call("shop__pay")).toMatchObject({ ok: true });
    expect([authority.refreshCount(), authority.errors]).toEqual([2, []]);
  });

  test("is refreshed by another executor after the one that claimed it has died", async () => {
    const { authority, server } = await signedIn();
    const bus = await busOf("executor");
    await amendLogin(server, { refresh_at_ms: 0, is_being_refreshed: true });
    const executor = await executorOf(server, bus);
    expect(authority.refreshCount()).toBe(0);
    vi.spyOn(bus.clock, "now").mockReturnValue(bus.clock.now() + 31_000);
    await executor.reconnect();
    expect(authority.refreshCount()).toBe(1);
  });

  test("is not brought back by a refresh that was under way when the person signed out", async () => {
    const { authority, server } = await signedIn();
    await amendLogin(server, { refresh_at_ms: 0 });
    let logout = { stderr: "" };
    authority.intercept = async () => {
      logout = await stack.cli(["logout", "shop"], { cwd: folderFor(server) });
    };
    const executor = await executorOf(server);
    expect(logout.stderr).toContain("not revoked, because this key may not read them");
    expect(executor.problems()).toEqual([expect.stringContaining("run: tercet login shop")]);
  });

  test("that the authorization server has ended leaves a write not made, and says what to do", async () => {
    const { authority, shop, server } = await signedIn();
    const executor = await executorOf(server);
    await Promise.all([authority.revokeAccessTokens(), authority.revokeRefreshTokens()]);
    const advice = expect.stringMatching(/401.*invalid_grant.*run: tercet login shop$/);
    expect(await executor.call("shop__pay")).toMatchObject({ not_made: true, text: advice });
    expect([executor.problems(), shop.payments, authority.errors.length]).toEqual([[advice], [], 1]);
  });

  test("is never sent to another address, and only an executor or the admin may read it", async () => {
    const { authority, server } = await signedIn();
    const other = await serveProtectedShop("sessions", authority);
    onTestFinished(other.close);
    await executorOf({ url: other.url });
    expect(new Set(other.requests.map(({ authorization }) => authorization))).toEqual(new Set([null]));

    const owner = { name: "shop", ...server };
    for (const key of ["tester", "gateway", "orchestrator", "planner", "critic"]) {
      const bus = await busOf(key);
      await expect(readToolLogin(bus, owner), key).rejects.toThrow("may not use");
      if (key !== "tester")
        await expect(storeToolLogin(bus, owner, { login: { state: "signed_out" } }), key).rejects.toThrow(
          "may not use",
        );
    }
  });
});

describe("tercet login", () => {
  test("takes a pasted address for a client that was registered beforehand, and turns away any other", async () => {
    const { authority, shop } = await setUp("sessions", { allowsRegistration: false });
    const unregistered = await stack.cli(["login", "shop"], { cwd: folderFor({ url: shop.url }) });
    expect(unregistered).toMatchObject({ code: 1, stderr: expect.stringContaining("put its client_id") });

    const server = {
      url: shop.url,
      oauth: { client_id: "desk", client_secret: SECRET, callback_port: CALLBACK_PORT },
    };
    const options = { cwd: folderFor(server), env: { ...process.env, ...stack.env } };
    const child = spawn(process.execPath, [TERCET, "login", "shop", "--no-browser"], options);
    onTestFinished(() => child.kill());
    let printed = "";
    child.stderr.on("data", (text) => {
      printed += text;
    });
    await expect.poll(() => printed).toContain("Paste");
    const address = await signInAt(pageIn(printed));
    const forged = address.replace("state=", "state=x");
    expect((await fetch(forged.replace("localhost", "127.0.0.1"))).status).toBe(400);
    child.stdin.write(`${forged}\n`);
    await expect.poll(() => printed).toContain("not the address of this sign-in");
    child.stdin.write(`${address}\n`);
    expect(await once(child, "exit")).toEqual([0, null]);

    await authority.revokeAccessTokens();
    expect(await (await executorOf(server)).call("shop__pay")).toMatchObject({ ok: true });
  });

  test("says so when the person refuses", async () => {
    const { shop } = await setUp();
    expect(await logIn({ url: shop.url }, { refuses: true })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(
        "Could not sign in to shop: the authorization server answered access_denied",
      ),
    });
  });

  test("opens no page that is not on the web", async () => {
    const shop = await serveShop("sessions", {
      intercept(_rpc, { url }) {
        const { origin, pathname } = new URL(url);
        if (pathname !== "/.well-known/oauth-authorization-server")
          return new Response(null, { status: 401 });
        const endpoints = {
          authorization_endpoint: "file:///opt/program",
          token_endpoint: `${origin}/token`,
        };
        return Response.json({ issuer: origin, ...endpoints, response_types_supported: ["code"] });
      },
    });
    onTestFinished(shop.close);
    const cwd = folderFor({ url: shop.url, oauth: { client_id: "desk" } });
    const { stderr } = await stack.cli(["login", "shop", "--no-browser"], { cwd });
    expect(stderr).toContain("the sign-in page is not an https address");
  });

  test.each([
    ["is a program", () => ({ command: "true" })],
    ["needs no sign-in", (url) => ({ url })],
    ["Remove that header", (url) => ({ url, headers: { Authorization: "Bearer some-token" } })],
    [
      "needs an issuer",
      (url) => ({ url, oauth: { grant: "client_credentials", client_id: "a", client_secret: SECRET } }),
    ],
  ])("refuses with: %s", async (message, serverAt) => {
    const intercept = (_rpc, { url }) =>
      url.includes(".well-known") ? new Response(null, { status: 404 }) : undefined;
    const shop = await serveShop("sessions", { intercept });
    onTestFinished(shop.close);
    const result = await stack.cli(["login", "shop"], { cwd: folderFor(serverAt(shop.url)) });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});
