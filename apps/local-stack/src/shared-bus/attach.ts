import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { BusError, type Environment, pause } from "@tercet/bus";
import { secretsIn } from "@tercet/bus/server";
import { InputError, tryJson } from "@tercet/contracts";
import { tell, warn } from "../../../cli/src/terminal/output.ts";
import { prepareBus } from "../data-folder/private-folder.ts";
import { findNatsServer } from "../nats-server/ensure-program.ts";
import { builtFile } from "../services/bundled-file.ts";
import { reachKeeper } from "./owner-lock.ts";
import { type Peer, Welcome } from "./owner-protocol.ts";

/** The nats-server of a data folder. It runs until the last command that uses it has left. */
export interface LocalBus {
  url: string;
  /** The process's environment, pointed at this bus and its key. */
  env: Environment;
  /** The other commands, as of the last `declare`. */
  peers: Peer[];
  declare(peer: Peer): Promise<void>;
  leave(): Promise<void>;
}

interface AttachOptions {
  port?: number;
  /** Aborted if the bus is lost. */
  stopping: AbortController;
}

const MAX_TRIES = 50;

export async function isBusUp(dataDir: string): Promise<boolean> {
  const keeper = await reachKeeper(dataDir);
  keeper?.socket.destroy();
  return keeper !== undefined;
}

/** Credentials and replicas that are meant for another NATS do not apply to a local one. */
export function pointedAt({ url, dataDir }: { url: string; dataDir: string }, env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !/^(NATS_|TERCET_REPLICAS$)/.test(name));
  return { ...Object.fromEntries(kept), NATS_URL: url, NATS_NKEY: secretsIn(dataDir).busSeed };
}

export async function attach(dataDir: string, options: AttachOptions): Promise<LocalBus> {
  // Another command may be starting the keeper, or closing it, at this moment.
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const started = (await isBusUp(dataDir)) ? undefined : await startKeeper(dataDir, options.port);
    const bus = await greet(dataDir, options.stopping);
    if (started?.connected) started.disconnect();
    if (bus && existsSync(secretsIn(dataDir).busSeed)) return bus;
    if (bus) {
      await bus.leave();
      throw new InputError(
        `The stack that is up in ${dataDir} has no key: an older Tercet started it, or the key was removed. Stop every command that uses it, and try again.`,
      );
    }
    await pause(50);
  }
  throw new BusError(`The local stack in ${dataDir} does not answer.`);
}

async function startKeeper(dataDir: string, port: number | undefined): Promise<ChildProcess> {
  const program = await findNatsServer({ env: process.env, say: tell });
  prepareBus(dataDir, { keepsData: true });
  const keeper = fork(builtFile("keeper.js"), [dataDir, program, String(port ?? "")], {
    detached: true,
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const said = await new Promise((resolve) =>
    keeper.once("message", resolve).once("close", () => resolve("ready")),
  );
  keeper.unref();
  if (said !== "ready") throw new BusError(String(said));
  return keeper;
}

async function greet(dataDir: string, stopping: AbortController): Promise<LocalBus | undefined> {
  const keeper = await reachKeeper(dataDir);
  if (!keeper) return undefined;
  const { socket, token } = keeper;
  const gone = new Promise<void>((resolve) => socket.once("end", resolve).once("close", resolve));
  const lines = createInterface({ input: socket }).on("error", () => undefined);
  const exchange = async (peer: Peer) => {
    socket.write(`${JSON.stringify({ token, peer })}\n`);
    const line = await Promise.race([new Promise<string>((resolve) => lines.once("line", resolve)), gone]);
    return Welcome.safeParse(tryJson(line ?? "")).data;
  };

  const welcome = await exchange({ lasting: false });
  if (!welcome) return void socket.destroy();
  let leaving = false;
  void gone.then(() => {
    if (leaving) return;
    warn("The local nats-server has stopped.");
    stopping.abort(new BusError("The local stack was lost. Its runs are kept: run the command again."));
  });
  const bus: LocalBus = {
    ...welcome,
    env: pointedAt({ url: welcome.url, dataDir }, process.env),
    async declare(peer) {
      bus.peers = (await exchange(peer))?.peers ?? [];
    },
    async leave() {
      leaving = true;
      socket.end();
      await gone;
      socket.destroy();
    },
  };
  return bus;
}
