import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, freePort, parseLines, readLines } from "./support/files.ts";
import { apiAt } from "./support/gateway.ts";
import { startNatsProcess } from "./support/nats.ts";
import { descendantsOf, stillRunning } from "./support/processes.ts";
import { project } from "./support/project.ts";
import { callStep, goalOf } from "./support/script.ts";

/** Longer than a service may be silent. */
const LONG_MS = 26_000;
const pay = (key, more) => callStep(key, "ledger__pay", { key, ...more });
const hung = (name) => `The ${name} has not answered for 20 s, so it is being killed`;

/** A project whose processes run the given code, on their event loop, when they get SIGUSR2. */
function projectRunningOnSignal(code) {
  const preload = join(folderWith({ "p.cjs": `process.on("SIGUSR2", () => { ${code} });` }), "p.cjs");
  return project({ "g.json": goalOf(pay("a")) }, { NODE_OPTIONS: `--require ${preload}` });
}

async function startUp({ start }) {
  const up = start("up", "--port", String(await freePort()));
  await up.printed("Ctrl-C stops the stack");
  return up;
}

function pidOf(command, service) {
  const family = descendantsOf(command.child.pid);
  const rows = execFileSync("ps", ["-ww", "-o", "pid=,args=", "-p", family.join(",")], { encoding: "utf8" });
  return Number.parseInt(
    rows.split("\n").find((row) => row.includes(`serve ${service}`)),
    10,
  );
}

function send(signal, ...pids) {
  for (const pid of pids) process.kill(pid, signal);
  // A failing test must leave nothing frozen or spinning.
  onTestFinished(() => {
    for (const { pid } of stillRunning(pids)) process.kill(pid, "SIGKILL");
  });
}

test("up restarts services that spin, are blocked or are frozen, and the gateway keeps its port", async () => {
  const user = projectRunningOnSignal(`
    if (process.argv.includes("critic")) for (;;);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`);
  const up = await startUp(user);
  const names = ["critic", "orchestrator", "gateway"];
  const pids = names.map((name) => pidOf(up, name));
  send("SIGUSR2", pids[0], pids[1]);
  send("SIGSTOP", pids[2]);

  for (const name of names)
    await expect
      .poll(() => up.stderr, { timeout: 100_000 })
      .toMatch(new RegExp(`${hung(name)}[^]*The ${name} stopped, and is being started again`));
  expect(stillRunning(pids)).toEqual([]);
  expect((await user.cli("run", "--file", "g.json")).code).toBe(0);
  const { url } = parseLines(up.stdout).find((line) => line.url);
  const token = readFileSync(join(user.cwd, ".tercet/stack-secrets/gateway.token"), "utf8").trim();
  await expect.poll(async () => (await apiAt(url, token).get("/runs")).body.runs).toHaveLength(1);
  expect(up.stderr).not.toMatch(/The (planner|executor)/);
});

test("the stack of run restarts a frozen service, and the run ends", async () => {
  const gate = join(folderWith(), "open");
  const { cwd, start, keys } = project({ "g.json": goalOf(pay("a", { hold_until: gate }), pay("b")) });
  const running = start("run", "--file", "g.json");
  await expect.poll(keys).toEqual(["a"]);
  send("SIGSTOP", pidOf(running, "orchestrator"));
  writeFileSync(gate, "");
  await running.printed(hung("orchestrator"));
  expect([(await running.done).code, keys()]).toEqual([0, ["a", "b"]]);
  const starts = readLines(join(cwd, ".tercet/services.log")).filter(({ msg }) => msg === "ready");
  expect(starts).toHaveLength(5);
});

test("stopping does not wait for ever on a frozen service", async () => {
  const up = await startUp(project());
  const family = descendantsOf(up.child.pid);
  send("SIGSTOP", pidOf(up, "planner"));
  up.child.kill("SIGINT");
  await up.printed("Waiting for the planner to stop");
  await up.printed(hung("planner"));
  expect(await up.done).toMatchObject({ code: 0, stderr: expect.not.stringContaining("started again") });
  await expect.poll(() => stillRunning(family)).toEqual([]);
});

test("stopping does not wait for ever on a service that answers and never ends", async () => {
  const preload =
    'if (process.argv.includes("critic")) { setInterval(() => {}, 1000); process.exit = () => {}; }';
  const NODE_OPTIONS = `--require ${join(folderWith({ "p.cjs": preload }), "p.cjs")}`;
  const up = await startUp(project({}, { NODE_OPTIONS, TERCET_GRACE_MS: "0" }));
  send("SIGTERM", pidOf(up, "critic"));
  up.child.kill("SIGINT");
  await up.printed("The critic has not stopped in time, so it is being killed");
  expect((await up.done).code).toBe(0);
});

test("stopping does not wait for ever on a frozen nats-server", async () => {
  const { pid, stop } = await startNatsProcess();
  send("SIGSTOP", pid);
  await stop();
  expect(stillRunning([pid])).toEqual([]);
});

test("a machine that wakes from sleep keeps its services, even if they wake after the command", async () => {
  const user = project({ "g.json": goalOf(pay("a")) });
  const up = await startUp(user);
  const family = descendantsOf(up.child.pid);
  send("SIGSTOP", ...family, up.child.pid);
  await sleep(LONG_MS);
  up.child.kill("SIGCONT");
  await sleep(3_000);
  for (const pid of family) process.kill(pid, "SIGCONT");
  expect((await user.cli("run", "--file", "g.json")).code).toBe(0);
  expect(
    [up.stderr.includes("killed"), stillRunning(family).length],
    `up exited with ${up.code}:\n${up.stderr}`,
  ).toEqual([false, family.length]);
  await up.stop();
});

test.runIf(process.platform === "linux")(
  "services that wait for a busy processor are left alone",
  async () => {
    const user = projectRunningOnSignal(`
    for (const end = Date.now() + ${LONG_MS}; Date.now() < end; );
    console.log('{"msg":"caught up"}');`);
    const up = await startUp(user);
    const pids = ["planner", "critic"].map((name) => pidOf(up, name));
    // On one core, each gets at most half of that time.
    const [, core] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
    for (const pid of pids) execFileSync("taskset", ["-cp", core, String(pid)]);
    send("SIGUSR2", ...pids);
    await expect.poll(() => up.stdout.match(/caught up/g)).toHaveLength(2);
    expect((await user.cli("run", "--file", "g.json")).code).toBe(0);
    expect([up.stderr.includes("killed"), stillRunning(pids).length]).toEqual([false, 2]);
    await up.stop();
  },
);
