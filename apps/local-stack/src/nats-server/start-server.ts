import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { BusError } from "@tercet/bus";

export interface NatsServer {
  url: string;
  pid: number;
  exited: Promise<void>;
  stop(): Promise<void>;
}

interface ServerOptions {
  program: string;
  storeDir: string;
  /**
   * The server listens on this port if the port is free. Otherwise, and by default, the system picks a port.
   */
  port?: number;
  /** Further arguments for nats-server. */
  args?: string[];
}

const ANY_PORT = -1;
const STOP_TIMEOUT_MS = 20_000;

// The shell starts a watcher on its standard input, and then becomes nats-server. That input is a pipe from
// this process, so it closes however this process ends, even by SIGKILL. The watcher then stops the server,
// so no server outlives its parent.
const STOP_WITH_PARENT_SCRIPT = 'exec 3<&0; (read -r _ <&3; kill "$$") >/dev/null 2>&1 & exec "$@" 3<&-';

/** Starts nats-server with JetStream on loopback, and resolves once it accepts clients. */
export async function startNatsServer(options: ServerOptions): Promise<NatsServer> {
  try {
    return await spawnServer(options);
  } catch (error) {
    const isPortInUse = error instanceof BusError && error.message.includes("Error listening on port");
    if (isPortInUse && options.port) return spawnServer({ ...options, port: undefined });
    throw error;
  }
}

function spawnServer({ program, storeDir, port = ANY_PORT, args = [] }: ServerOptions): Promise<NatsServer> {
  const flags = ["--addr", "127.0.0.1", "--port", String(port), "--jetstream", "--store_dir", storeDir];
  const child = spawn("/bin/sh", ["-c", STOP_WITH_PARENT_SCRIPT, "sh", program, ...flags, ...args], {
    stdio: ["pipe", "ignore", "pipe"],
    // In a process group of its own, the server does not get the terminal's Ctrl-C. The services can then be
    // stopped before their bus.
    detached: true,
  });
  const exited = new Promise<void>((resolve) => child.once("close", () => resolve()));
  const stop = () => {
    child.stdin.end();
    // A server that is frozen never acts on the watcher's SIGTERM.
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    return exited.finally(() => clearTimeout(timer));
  };

  return new Promise((resolve, reject) => {
    let url = "";
    let lastLine = "";
    createInterface({ input: child.stderr }).on("line", (line) => {
      if (!lastLine.includes("[FTL]")) lastLine = line;
      const address = line.match(/Listening for client connections on (\S+)/)?.[1];
      if (address) url = `nats://${address}`;
      if (url && line.includes("Server is ready")) resolve({ url, pid: child.pid ?? 0, exited, stop });
    });
    child.once("error", reject);
    void exited.then(() => reject(new BusError(`nats-server did not start: ${lastLine}`)));
  });
}
