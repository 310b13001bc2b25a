import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@tercet/client";
import { expect, onTestFinished, test } from "vitest";
import { openBrowser } from "./support/browser.ts";
import { folderWith, freePort, inRepository, parseLines } from "./support/files.ts";
import { apiAt } from "./support/gateway.ts";
import { connectPlainly } from "./support/keys.ts";
import { startNatsProcess } from "./support/nats.ts";
import { descendantsOf, launch, tercet } from "./support/processes.ts";
import { need } from "./support/programs.ts";
import { project } from "./support/project.ts";
import { callStep, goalOf } from "./support/script.ts";
import { startStack } from "./support/stack.ts";
import { terminalFor } from "./support/terminal.ts";

const gated = { run_id: "r", ...goalOf(callStep("erase", "ledger__erase", { key: "k" })) };
const modeOf = (...path) => (statSync(join(...path)).mode & 0o777).toString(8);
const secretsOf = (dataDir) =>
  ["bus.seed", "gateway.token"].map((name) =>
    readFileSync(join(dataDir, "stack-secrets", name), "utf8").trim(),
  );

async function startUp({ start }) {
  const up = start("up", "--port", String(await freePort()));
  await up.printed("Ctrl-C stops the stack");
  const found = (pattern) => pattern.exec(up.stderr)?.[0];
  return Object.assign(up, {
    NATS_URL: found(/nats:\/\/[\d.:]+/),
    NATS_NKEY: found(/(?<=NATS_NKEY=)\S+/),
    url: found(/http:\/\/[\d.]+:\d+/),
    page: found(/file:\/\/\S+/),
  });
}

/** Stands in for nats-server, and gives each server that is started a monitoring port. */
function monitoredServers() {
  const folder = folderWith({
    server: `#!/bin/sh\nexec "${process.env.TERCET_NATS_SERVER}" -m -1 --ports_file_dir "\${0%/*}" "$@"\n`,
  });
  chmodSync(join(folder, "server"), 0o755);
  const portsFile = () => readdirSync(folder).find((name) => name.endsWith(".ports"));
  return {
    env: { TERCET_NATS_SERVER: join(folder, "server") },
    async running() {
      const read = () => JSON.parse(readFileSync(join(folder, portsFile()), "utf8"));
      await expect.poll(read).toHaveProperty("monitoring");
      const { nats, monitoring } = read();
      return { NATS_URL: nats[0], variables: await (await fetch(`${monitoring[0]}/varz`)).json() };
    },
  };
}

test("up lets in only those who can read its secrets, shows them nowhere, and never takes an earlier start's token", async () => {
  const user = project({ "g.json": gated });
  const dataDir = join(user.cwd, ".tercet");
  const up = await startUp(user);
  const { NATS_URL, NATS_NKEY, url } = up;
  expect((await user.cli("run", "--file", "g.json")).code).toBe(3);

  await expect(connectPlainly({ NATS_URL })).rejects.toThrow("Authorization Violation");
  expect((await apiAt(url).get("/runs")).status).toBe(401);
  expect((await apiAt(url).post("/runs/r/requests/q1/answer", { choice: "approve" })).status).toBe(401);
  expect(user.keys()).toEqual([]);

  const secrets = secretsOf(dataDir);
  await (await connectPlainly({ NATS_URL, NATS_NKEY })).close();
  expect(up.stderr).toContain(join(dataDir, "stack-secrets/gateway.token"));
  expect((await apiAt(url, secrets[1]).get("/runs/r")).body.status).toBe("waiting");
  expect([modeOf(dataDir), modeOf(dataDir, "stack-secrets")]).toEqual(["700", "700"]);
  for (const name of readdirSync(join(dataDir, "stack-secrets")))
    expect(modeOf(dataDir, "stack-secrets", name), name).toBe("600");

  const family = descendantsOf(up.child.pid).join(",");
  const commandsAndEnvironments = execFileSync("ps", ["eww", "-p", family], { encoding: "utf8" });
  expect(commandsAndEnvironments).toMatch(/ledger-server.* LEDGER=/);
  await up.stop();
  for (const secret of secrets) expect(commandsAndEnvironments + up.stdout + up.stderr).not.toContain(secret);

  const again = await startUp(user);
  const [seed, token] = secretsOf(dataDir);
  expect(seed).toBe(secrets[0]);
  expect((await apiAt(again.url, secrets[1]).get("/runs/r")).status).toBe(401);
  expect((await apiAt(again.url, token).get("/runs/r")).status).toBe(200);
});

test("a program or command in the folder needs only NATS_URL, and one elsewhere what up printed", async () => {
  const user = project({ "g.json": gated });
  const { NATS_URL, NATS_NKEY } = await startUp(user);
  await user.cli("run", "--file", "g.json");
  const program = `
    import { connect } from ${JSON.stringify(inRepository("dist/client.js"))};
    const tercet = await connect();
    console.log((await tercet.show("r")).status);
    await tercet.close();`;
  const runIn = (cwd, env) =>
    launch(process.execPath, ["--input-type=module"], { cwd, env, input: program }).done;

  for (const address of [NATS_URL, NATS_URL.replace("127.0.0.1", "localhost")])
    expect((await runIn(user.cwd, { NATS_URL: address })).stdout).toBe("waiting\n");
  expect((await tercet(["inbox"], { cwd: user.cwd, env: { NATS_URL } })).stdout).toContain("ledger__erase");
  expect((await runIn(folderWith(), { NATS_URL })).stderr).toContain("Authorization Violation");
  expect((await runIn(folderWith(), { NATS_URL, NATS_NKEY })).stdout).toBe("waiting\n");

  // This server would take the folder's key, so its refusal shows that the key was not offered.
  const other = await startNatsProcess({
    args: ["--config", join(user.cwd, ".tercet/stack-secrets/nats.conf")],
  });
  onTestFinished(other.stop);
  const listOnOther = (env) => tercet(["list"], { cwd: user.cwd, env: { NATS_URL: other.url, ...env } });
  expect((await listOnOther({})).stderr).toContain("Authorization Violation");
  expect((await listOnOther({ NATS_NKEY })).code).toBe(0);

  const client = await connect({ env: { NATS_URL, NATS_NKEY } });
  onTestFinished(() => client.close());
  await client.answer("r", "approve");
  expect((await client.wait("r")).answers[0].principal).toBe(execFileSync("id", ["-un"]).toString().trim());
});

test("a folder that an open server wrote keeps its runs, and becomes private", async () => {
  const { cwd, cli, keys } = project({ ".tercet/.gitignore": "*\n", ".tercet/services.log": "" });
  const dataDir = join(cwd, ".tercet");
  const nats = await startNatsProcess({ storeDir: dataDir });
  const stack = await startStack({ nats });
  await stack.run(gated);
  await stack.stop().then(nats.stop);
  execFileSync("chmod", ["-R", "a+rX", dataDir]);

  expect((await cli("answer", "r", "approve", "--request", "q1")).stderr).toMatch(/^succeeded r /m);
  expect([keys(), modeOf(dataDir)]).toEqual([["k"], "700"]);
});

test("a data folder that also holds other files keeps its mode, and only Tercet's part is closed", async () => {
  const dataDir = folderWith({ "notes.txt": "mine", "services.log": "" });
  chmodSync(dataDir, 0o755);
  const { cli } = project({ "g.json": gated }, { TERCET_DATA_DIR: dataDir });
  expect((await cli("run", "--file", "g.json")).code).toBe(3);
  const isOpenToOthers = (name) => !modeOf(dataDir, name).endsWith("00");
  expect([modeOf(dataDir), readdirSync(dataDir).filter(isOpenToOthers)]).toEqual(["755", ["notes.txt"]]);
});

test("a damaged secret is named, and a removed one is made anew with the runs kept", async () => {
  const { cwd, cli } = project({ "g.json": gated });
  await cli("run", "--file", "g.json");
  const secrets = join(cwd, ".tercet/stack-secrets");
  writeFileSync(join(secrets, "gateway.token"), "");
  const other = await startNatsProcess();
  onTestFinished(other.stop);
  expect(await tercet(["serve", "gateway"], { cwd, env: { NATS_URL: other.url } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("gateway.token does not hold a token"),
  });
  writeFileSync(join(secrets, "bus.seed"), "oops");
  expect(await cli("list")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("bus.seed does not hold a seed"),
  });
  execFileSync("rm", ["-r", secrets]);
  expect((await cli("inbox")).stdout).toContain("ledger__erase");
});

test.each([
  ["up", ["up"], true],
  ["run", ["run", "--file", "g.json"], true],
  ["serve", ["serve", "critic"], true],
  ["demo", ["demo", "--open"], false],
  ["doctor", ["doctor", "--config", "mute.yaml"], false],
  ["eval", ["eval", "suite.yaml"], false],
])(
  "the bus of %s refuses strangers, and flushes each write if its data is kept",
  async (_, args, flushes) => {
    const servers = monitoredServers();
    const held = goalOf(callStep("a", "ledger__look", { key: "a", hold_until: join(folderWith(), "never") }));
    const { start } = project(
      {
        "g.json": held,
        "mute.yaml": { mcpServers: { mute: { command: "sleep", args: ["600"] } } },
        "suite.yaml": {
          config: "tercet.yaml",
          cases: [{ name: "c", ...held, expect: [{ file: "a.jsonl", records: [] }] }],
        },
      },
      { ...servers.env, BROWSER: "true" },
    );
    const command = start(...args);
    const { NATS_URL, variables } = await Promise.race([
      servers.running(),
      command.done.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    await expect(connectPlainly({ NATS_URL })).rejects.toThrow("Authorization Violation");
    expect(variables.jetstream.config.sync_always ?? false).toBe(flushes);
  },
);

test("a sandboxed command that may read the project cannot read the stack's secrets", async (context) => {
  need("bwrap", context);
  const { cwd, cli } = project({
    "tercet.yaml": {
      workspace: { readable: ["."] },
      blueprints: { default: { workspace: { access: "write" } } },
    },
    ".tercet/stack-secrets/gateway.token": "t".repeat(48),
    "notes.txt": "may be read",
  });
  const command = `env; cat ${cwd}/notes.txt ${cwd}/.tercet/stack-secrets/*; true`;
  writeFileSync(join(cwd, "g.json"), JSON.stringify(goalOf(callStep("a", "workspace__shell", { command }))));
  const { stdout } = await cli("run", "--file", "g.json", "--workspace", folderWith({ a: "a" }), "--json");
  expect(stdout).toContain("may be read");
  for (const secret of secretsOf(join(cwd, ".tercet"))) expect(stdout).not.toContain(secret);
});

test("serve gateway on another bus makes a token when it is given none", async () => {
  const nats = await startNatsProcess();
  onTestFinished(nats.stop);
  const { cwd, start } = project({}, { NATS_URL: nats.url });
  const gateway = start("serve", "gateway");
  await gateway.printed('"msg":"ready"');
  const { url } = parseLines(gateway.stdout).find((line) => line.url);
  expect((await apiAt(url).get("/me")).status).toBe(401);
  const path = join(cwd, ".tercet/stack-secrets/gateway.token");
  await gateway.printed(path);
  const token = readFileSync(path, "utf8").trim();
  expect((await apiAt(url, token).get("/me")).body).toEqual({ name: "local", role: "admin", rules: [] });
  expect(gateway.stdout + gateway.stderr).not.toContain(token);
});

test("in Chromium, the link on a terminal signs in, and leaves the token in no address", async (context) => {
  const { cwd, cli, keys } = project({ "g.json": gated });
  const dataDir = join(cwd, ".tercet");
  const terminal = terminalFor(context, { TERCET_DATA_DIR: dataDir, TERCET_PORT: "0", LOG_LEVEL: "silent" });
  terminal.start("up", "--port", String(await freePort()), "--config", join(cwd, "tercet.yaml"));
  await expect.poll(terminal.screen).toContain("Ctrl-C stops the stack");
  await cli("run", "--file", "g.json");
  const [link] = /http:\S+/.exec(terminal.screen());
  const [, token] = secretsOf(dataDir);

  const { page, complaints } = await openBrowser(context);
  const sent = [];
  page.on("request", (request) => sent.push(request.url(), request.headers().referer));
  await page.goto(link);
  await page.getByRole("link", { name: "Inbox" }).click();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await expect.poll(keys).toEqual(["k"]);
  const { entries } = await (await page.context().newCDPSession(page)).send("Page.getNavigationHistory");
  expect([...sent, ...entries.map(({ url }) => url)].join()).not.toContain(token);

  const { origin } = new URL(link);
  await page.goto(`${origin}/fleet#token=wrong`);
  await page.getByText("local · admin").waitFor();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByLabel("Token").waitFor();
  // Only the fragment differs, so the page is not loaded again.
  await page.goto(link.replace("/#", "/fleet#"));
  await page.getByText("local · admin").waitFor();
  expect([page.url(), complaints]).toEqual([`${origin}/fleet`, []]);
  terminal.type("C-c");
  await expect.poll(terminal.screen).toContain("exit 0");
});

test("in Chromium, the link that goes to a log holds no token, and signs in too", async (context) => {
  const up = await startUp(project());
  const { page } = await openBrowser(context);
  await page.goto(up.page);
  await page.getByText("local · admin").waitFor();
  expect(page.url()).toBe(`${up.url}/`);
  await up.stop();
  expect(existsSync(new URL(up.page))).toBe(false);
});
