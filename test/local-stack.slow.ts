import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, inRepository, listen, parseLines, readLines } from "./support/files.ts";
import { descendantsOf, launch, stillRunning, tercet } from "./support/processes.ts";
import { project } from "./support/project.ts";
import { callStep, goalOf } from "./support/script.ts";
import { ledgerServer } from "./support/stack.ts";

const pay = (key, more) => callStep(key, "ledger__pay", { key, ...more });

test("npm start runs the runbook on the user's own folder, with no model and no key", async () => {
  const cwd = folderWith({ "my notes/été.md": "hello", "my notes/sub/b.txt": "b" });
  const [config, goal] = ["tercet.yaml", "goal.yaml"].map((name) => inRepository(`examples/runbook/${name}`));
  const args = ["start", "--silent", "--prefix", inRepository(""), "--", "--config", config, "--file", goal];
  const { code, stdout, stderr } = await launch("npm", args, {
    cwd,
    env: { FOLDER: "my notes", npm_config_update_notifier: "false" },
  }).done;
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining("no model calls") });
  expect(stdout).toContain("été.md");
  expect(readFileSync(join(cwd, "my notes/tercet-inventory/tree.json"), "utf8")).toContain("b.txt");
});

test.each([
  [["run", "Write a poem"], {}, "Set ANTHROPIC_API_KEY"],
  [["run", "--detach", "Write a poem"], {}, "--detach needs a lasting stack"],
  [["up"], { "tercet.yaml": "mcpServers: { s: { comand: x } }" }, 'mcpServers.s has no field "comand"'],
  [["show", "x"], {}, "There is no run x"],
])("%j is refused before anything starts", async (args, files, message) => {
  const cwd = folderWith(files);
  expect(await tercet(args, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd)).toEqual(Object.keys(files));
});

test("Ctrl-C pauses a run and leaves no process, and watch carries it on", async () => {
  const gate = join(folderWith(), "open");
  const { start, cli, keys } = project({
    "g.json": { run_id: "r", ...goalOf(pay("first", { hold_until: gate }), pay("second")) },
  });
  const running = start("run", "--file", "g.json");
  await expect.poll(keys).toEqual(["first"]);
  const family = descendantsOf(running.child.pid);
  expect(family.length).toBeGreaterThanOrEqual(7);

  running.child.kill("SIGINT");
  await running.printed("The run is paused. Come back to it with: tercet watch r");
  await expect.poll(() => stillRunning(family).length).toBe(family.length - 3);
  writeFileSync(gate, "");
  expect((await running.done).code).toBe(130);
  await expect.poll(() => stillRunning(family)).toEqual([]);

  expect((await cli("show", "r")).stdout).toContain("paused");
  expect((await cli("watch", "r")).code).toBe(0);
  expect(keys()).toEqual(["first", "second"]);
});

test("a paused run keeps its config, and is not carried on with another's tools", async () => {
  const gate = join(folderWith(), "open");
  const ledger = join(folderWith(), "other.jsonl");
  const slow = callStep("slow", "other__look", { key: "slow", hold_until: gate });
  const { start, cli } = project({
    "other.yaml": { mcpServers: { other: ledgerServer(ledger) } },
    "slow.json": { run_id: "r", ...goalOf(slow) },
    "g.json": goalOf(pay("a")),
  });
  const running = start("run", "--config", "other.yaml", "--file", "slow.json");
  await expect.poll(() => readLines(ledger)).toHaveLength(1);
  expect((await running.stop("SIGINT")).code).toBe(130);

  expect(await cli("run", "--file", "g.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Run r is paused here"),
  });
  writeFileSync(gate, "");
  expect(JSON.parse((await cli("watch", "r", "--json")).stdout)).toMatchObject({
    status: "succeeded",
    steps: [{ attempts: 1 }],
  });
});

test("Ctrl-C does not wait for a tool server that never answers", async () => {
  const started = join(folderWith(), "started");
  const mute = { command: "sh", args: ["-c", 'touch "$0"; exec sleep 600', started] };
  const { start } = project({ "tercet.yaml": { mcpServers: { mute } }, "g.json": goalOf(pay("a")) });
  const running = start("run", "--file", "g.json");
  await expect.poll(() => existsSync(started)).toBe(true);
  const family = descendantsOf(running.child.pid);
  const { code, stderr } = await running.stop("SIGINT");
  expect({ code, stderr }).toEqual({ code: 130, stderr: expect.not.stringContaining("timed out") });
  await expect.poll(() => stillRunning(family)).toEqual([]);
});

test("answer carries a waiting run on", async () => {
  const { cli, keys } = project({
    "g.json": { run_id: "r", ...goalOf(pay("declined", { fail: true }), pay("next")) },
  });
  expect((await cli("run", "--file", "g.json")).code).toBe(3);
  expect((await cli("answer", "r", "skip")).stderr).toMatch(/^partial r /m);
  expect(keys()).toEqual(["next"]);
});

test("cancel stops a paused run without carrying it on, and retry goes on with that run's config", async () => {
  const gate = join(folderWith(), "open");
  const ledger = join(folderWith(), "other.jsonl");
  const steps = [
    callStep("a", "other__pay", { key: "a", hold_until: gate }),
    callStep("b", "other__pay", { key: "b" }),
  ];
  const { start, cli } = project({
    "other.yaml": {
      mcpServers: { other: ledgerServer(ledger) },
      tools: { other__pay: { identity: ["key"] } },
    },
    "g.json": { run_id: "r", ...goalOf(...steps) },
  });
  const keys = () => readLines(ledger).map(({ key }) => key);
  const running = start("run", "--config", "other.yaml", "--file", "g.json");
  await expect.poll(keys).toEqual(["a"]);
  running.child.kill("SIGINT");
  await running.printed("Waiting for a write to finish");
  writeFileSync(gate, "");
  await running.done;

  expect(await cli("cancel", "r")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^cancelled r /m),
  });
  expect(keys()).toEqual(["a"]);
  expect((await cli("retry", "r")).code).toBe(0);
  expect(keys()).toEqual(["a", "b"]);
});

test("commands started together share one bus", async () => {
  const { cli, keys } = project({ "a.json": goalOf(pay("a")), "b.json": goalOf(pay("b")) });
  const ran = await Promise.all([
    cli("run", "--file", "a.json"),
    cli("run", "--file", "b.json"),
    cli("list"),
  ]);
  expect(ran.filter(({ code }) => code !== 0).map(({ stderr }) => stderr)).toEqual([]);
  expect(keys().sort()).toEqual(["a", "b"]);
  expect(JSON.parse((await cli("list", "--json")).stdout)).toHaveLength(2);
});

test("up copes with a taken port, restarts a service that dies, and leaves nothing even after SIGKILL", async () => {
  const squatter = createServer();
  onTestFinished(() => void squatter.close());
  const taken = await listen(squatter);
  const { start, cli, keys } = project({ "g.json": goalOf(pay("a")) });
  const up = start("up", "--port", String(taken));
  await up.printed("Tercet is up");
  expect(up.stderr).toMatch(/nats:\/\/127\.0\.0\.1:\d+/);
  expect(up.stderr).not.toContain(`:${taken},`);
  expect((await cli("up")).stderr).toContain("already up");

  const { worker } = parseLines(up.stdout).find(({ service }) => service === "critic");
  process.kill(Number(worker.split("-").at(-2)), "SIGKILL");
  await up.printed("The critic stopped, and is being started again");
  const runId = (await cli("run", "--detach", "--file", "g.json")).stdout.trim();
  expect((await cli("watch", runId)).code).toBe(0);
  expect(keys()).toEqual(["a"]);

  const family = descendantsOf(up.child.pid);
  up.child.kill("SIGKILL");
  await expect.poll(() => stillRunning(family)).toEqual([]);
  expect((await cli("list")).stdout).toContain(runId);
});

test("doctor tries the tool servers with no stack up, and names each fix", async () => {
  const { cwd, cli } = project();
  const { code, stdout } = await cli("doctor", "--json");
  expect(JSON.parse(stdout).findings).toMatchObject([
    { check: "config", status: "ok" },
    { check: "bus", status: "ok" },
    { check: "tools", detail: "3 tools" },
    { check: "tools", status: "ok", detail: "These ask a person first: ledger__erase" },
    { check: "sandbox" },
    { check: "browser" },
    { check: "credentials", status: "problem", detail: expect.stringContaining("ANTHROPIC_API_KEY") },
  ]);
  expect(code).toBe(1);
  expect(existsSync(join(cwd, ".tercet"))).toBe(false);
});

test("a folder keeps its runs for the longest retention of its configs, and forgets the runs that have gone", async () => {
  const mcpServers = { ledger: ledgerServer(join(folderWith(), "ledger.jsonl")) };
  const { cli, cwd } = project({
    "long.yaml": { mcpServers, retention: "365d" },
    "short.yaml": { mcpServers, retention: "1s" },
    "old.json": { run_id: "old", ...goalOf(pay("a")) },
    "later.json": goalOf({ id: "pause", description: "Wait", wait: { for: "3s" } }),
  });
  const runLater = async () =>
    expect((await cli("--config", "short.yaml", "run", "--file", "later.json")).code).toBe(0);
  expect((await cli("--config", "long.yaml", "run", "--file", "old.json")).code).toBe(0);
  await runLater();
  // With no notes of retentions, the folder learns them from the config files that its runs' notes name.
  rmSync(join(cwd, ".tercet/retention"), { recursive: true });
  await runLater();
  expect((await cli("show", "old")).code).toBe(0);

  rmSync(join(cwd, "long.yaml"));
  await runLater();
  expect((await cli("show", "old")).stderr).toContain("There is no run old");
  const note = join(cwd, ".tercet/unfinished/old");
  utimesSync(note, 0, 0);
  await runLater();
  expect(existsSync(note)).toBe(false);
});

test("a folder's longest retention still holds after the project is moved, and can then be shortened", async () => {
  const pause = (time) => goalOf({ id: "pause", description: "Wait", wait: { for: time } });
  const { cli, cwd } = project({
    "long.yaml": { retention: "365d" },
    "short.yaml": { retention: "1s" },
    "old.json": { run_id: "old", ...pause("1s") },
    "later.json": pause("3s"),
  });
  expect((await cli("--config", "long.yaml", "run", "--file", "old.json")).code).toBe(0);

  const moved = join(folderWith(), "moved");
  renameSync(cwd, moved);
  const cliThere = (...args) => tercet(args, { cwd: moved });
  const runLater = async (config) =>
    expect((await cliThere("--config", config, "run", "--file", "later.json")).code).toBe(0);
  await runLater("short.yaml");
  expect((await cliThere("show", "old")).code).toBe(0);

  writeFileSync(join(moved, "long.yaml"), "retention: 1s");
  await runLater("long.yaml");
  expect((await cliThere("show", "old")).stderr).toContain("There is no run old");
});

test("a stack that is already running keeps a run for the longer retention of a command that joins it", async () => {
  const pause = (time) => goalOf({ id: "pause", description: "Wait", wait: { for: time } });
  const gate = join(folderWith(), "open");
  const ledger = join(folderWith(), "ledger.jsonl");
  const mcpServers = { ledger: ledgerServer(ledger) };
  const { start, cli } = project({
    "long.yaml": { mcpServers, retention: "365d" },
    "short.yaml": { mcpServers, retention: "1s" },
    "held.json": goalOf(pay("held", { hold_until: gate })),
    "kept.json": { run_id: "kept", ...goalOf(pay("kept")) },
    "later.json": pause("3s"),
  });
  const held = start("--config", "short.yaml", "run", "--file", "held.json");
  await expect.poll(() => readLines(ledger)).toHaveLength(1);
  expect((await cli("--config", "long.yaml", "run", "--file", "kept.json")).code).toBe(0);
  expect((await cli("--config", "short.yaml", "run", "--file", "later.json")).code).toBe(0);
  writeFileSync(gate, "");
  expect((await held.done).code).toBe(0);
  expect((await cli("show", "kept")).code).toBe(0);
});

test("a paused run finds its config after the project is moved", async () => {
  const { cli, cwd } = project({
    "own.yaml": { mcpServers: { ledger: ledgerServer(join(folderWith(), "ledger.jsonl")) } },
    "g.json": { run_id: "r", ...goalOf(pay("declined", { fail: true })) },
  });
  expect((await cli("--config", "own.yaml", "run", "--file", "g.json")).code).toBe(3);
  const moved = join(folderWith(), "moved");
  renameSync(cwd, moved);
  expect(await tercet(["cancel", "r"], { cwd: moved })).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^cancelled r /m),
  });
});

test("a new run does not get the config of an earlier run that had its id", async () => {
  const { cli, cwd, keys } = project({ "other.yaml": {}, "g.json": { run_id: "r", ...goalOf(pay("a")) } });
  mkdirSync(join(cwd, ".tercet/unfinished"), { recursive: true, mode: 0o700 });
  const note = { config: join(cwd, "other.yaml"), tools: "other", ended: true };
  writeFileSync(join(cwd, ".tercet/unfinished/r"), JSON.stringify(note));
  expect((await cli("run", "--file", "g.json")).code).toBe(0);
  expect(keys()).toEqual(["a"]);
});
