import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TICK_MS = 1_000 / Number(execFileSync("getconf", ["CLK_TCK"]));

/** The processes and folders of one contender, which are measured together and go together. */
export class Group {
  #children = [];
  #folders = [];

  folder() {
    this.#folders.push(mkdtempSync(join(tmpdir(), "tercet-bench-")));
    return this.#folders.at(-1);
  }

  /** With none of the developer's variables, so that no key, exporter or bus of theirs is used. */
  spawn(program, args, { name, env, ...options }) {
    const child = spawn(program, args, {
      ...options,
      env: { PATH: process.env.PATH, HOME: this.#folders[0], ...env },
    });
    this.#children.push({ name, child });
    return child;
  }

  /** Resolves once the script has said that it is ready. */
  async fork(script, args, { name, env }) {
    const path = fileURLToPath(new URL(script, import.meta.url));
    const child = this.spawn(process.execPath, [path, ...args], {
      name,
      env,
      cwd: this.folder(),
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const ended = once(child, "exit").then(() =>
      Promise.reject(new Error(`${script} ${args.join(" ")} ended`)),
    );
    const reply = async () => (await Promise.race([once(child, "message"), ended]))[0];
    return { ...(await reply()), ask: (message) => child.send(message) && reply() };
  }

  /** Resolves once the server has logged the words. */
  serve(program, args, { until, ...options }) {
    const child = this.spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("exit", () => reject(new Error(`${program} ended: ${log}`)));
      child.stderr.on("data", (chunk) => {
        log = `${log}${chunk}`.slice(-4_000);
        if (log.includes(until)) resolve();
      });
    });
  }

  /** By name, of every process and its descendants, living or ended. */
  cpuMs() {
    const table = readdirSync("/proc").filter(Number).flatMap(statOf);
    const treeOf = (pid) =>
      table.reduce(
        (ticks, row) => ticks + (row.pid === pid ? row.ticks : row.parent === pid ? treeOf(row.pid) : 0),
        0,
      );
    return this.#byName((pid) => TICK_MS * treeOf(pid));
  }

  /** Of living threads alone, but fine enough for a process that does next to nothing. */
  threadCpuMs() {
    const nanosOf = (pid, thread) =>
      Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`), 10);
    return this.#byName((pid) =>
      readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanosOf(pid, thread) / 1e6, 0),
    );
  }

  /** Resident now, or at the most that it has been. */
  memoryMb({ peak = false } = {}) {
    const field = peak ? /VmHWM:\s*(\d+)/ : /VmRSS:\s*(\d+)/;
    return this.#byName((pid) => field.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1_024);
  }

  #byName(measure) {
    const sums = {};
    for (const { name, child } of this.#children) sums[name] = (sums[name] ?? 0) + measure(child.pid);
    return sums;
  }

  async stop() {
    for (const { child } of this.#children.reverse())
      if (child.pid && child.exitCode === null && child.kill("SIGINT")) await once(child, "exit");
    for (const folder of this.#folders) rmSync(folder, { recursive: true, force: true });
  }
}

function statOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ")
      .map(Number);
    return [
      { pid: Number(pid), parent: fields[1], ticks: fields[11] + fields[12] + fields[13] + fields[14] },
    ];
  } catch {
    // It has just ended.
    return [];
  }
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
