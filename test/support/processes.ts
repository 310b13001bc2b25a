import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { expect, vi } from "vitest";
import { inRepository } from "./files.ts";

export const TERCET = inRepository("dist/tercet.js");

const children = [];

/** For the end of a test file, so that a failure leaves no process behind. */
export function killStragglers() {
  for (const child of children.splice(0)) child.kill("SIGKILL");
}

/** Starts a program and keeps what it prints. */
export function launch(program, args, { env = {}, cwd = process.env.HOME, input = "" } = {}) {
  const child = spawn(program, args, { env: { ...process.env, PWD: cwd, ...env }, cwd });
  children.push(child);
  child.stdin.on("error", () => {}).end(input);
  const running = { child, stdout: "", stderr: "", code: undefined };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      running[name] += text;
    });
  }
  running.done = once(child, "close").then(([code]) => Object.assign(running, { code }));
  running.stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return running.done;
  };
  running.printed = async (text) => {
    const all = () => running.stdout + running.stderr;
    await vi.waitUntil(() => running.code !== undefined || all().includes(text), {
      timeout: 60_000,
      interval: 20,
    });
    expect(all()).toContain(text);
  };
  return running;
}

export const startTercet = (args, options) => launch(process.execPath, [TERCET, ...args], options);

export const tercet = (args, options) => startTercet(args, options).done;

function processTable() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

export function descendantsOf(pid, table = processTable()) {
  return table
    .filter(({ parent }) => parent === pid)
    .flatMap((row) => [row.pid, ...descendantsOf(row.pid, table)]);
}

export const stillRunning = (pids) => processTable().filter(({ pid }) => pids.includes(pid));
