import { type ChildProcess, fork } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Environment, InputError, sleep, tryParseJson } from "@tercet/base";
import { BusError } from "@tercet/bus";
import { localStackSecretPaths } from "@tercet/config";
import { writeBusKeyAndConfig } from "../data-folder/private-folder.ts";
import { ensureNatsServerProgram } from "../nats-server/ensure-program.ts";
import type { Printer } from "../printer.ts";
import { bundledFilePath } from "../services/bundled-file.ts";
import { connectToBusOwner } from "./owner-lock.ts";
import { type Peer, Welcome } from "./owner-protocol.ts";

/**
 * A command's attachment to the nats-server of a data folder. The server runs until the last command has
 * detached.
 */
export interface LocalBus {
  url: string;
  /** This process's environment, with `NATS_URL` and `NATS_NKEY` set for this bus. */
  env: Environment;
  /** The other attached commands, as they were at the last `sendPeerInfo`. */
  peers: Peer[];
  /** Tells the bus owner what this command runs, and refreshes `peers`. */
  sendPeerInfo(peer: Peer): Promise<void>;
  detach(): Promise<void>;
}

interface AttachOptions {
  port?: number;
  /** This controller is aborted if the bus is lost. */
  stopController: AbortController;
  printer: Printer;
}

const MAX_TRIES = 50;

/** Tries to connect to the data folder's bus owner, and returns whether one is running. */
export async function probeLocalBus(dataDir: string): Promise<boolean> {
  const owner = await connectToBusOwner(dataDir);
  owner?.socket.destroy();
  return owner !== undefined;
}

/**
 * Returns `env` with the local bus's address and key. Credentials and a replica count that are meant for
 * another NATS are dropped.
 */
export function envForLocalBus(
  { url, dataDir }: { url: string; dataDir: string },
  env: Environment,
): Environment {
  const otherVariables = Object.entries(env).filter(([name]) => !/^(NATS_|TERCET_REPLICAS$)/.test(name));
  return {
    ...Object.fromEntries(otherVariables),
    NATS_URL: url,
    NATS_NKEY: localStackSecretPaths(dataDir).busSeed,
  };
}

/**
 * Attaches this command to the data folder's nats-server, and starts the server first if it is not running.
 */
export async function attachToLocalBus(dataDir: string, options: AttachOptions): Promise<LocalBus> {
  // Another command may be starting the bus owner at this moment, or the bus owner may be stopping.
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const startedOwner = (await probeLocalBus(dataDir)) ? undefined : await startBusOwner(dataDir, options);
    const bus = await registerWithBusOwner(dataDir, options);
    if (startedOwner?.connected) startedOwner.disconnect();
    if (bus && existsSync(localStackSecretPaths(dataDir).busSeed)) return bus;
    if (bus) {
      await bus.detach();
      throw new InputError(
        `The stack that is up in ${dataDir} has no key: an older Tercet started it, or the key was removed. Stop every command that uses it, and try again.`,
      );
    }
    await sleep(50);
  }
  throw new BusError(`The local stack in ${dataDir} does not answer.`);
}

async function startBusOwner(dataDir: string, { port, printer }: AttachOptions): Promise<ChildProcess> {
  const program = await ensureNatsServerProgram({ env: process.env, printNotice: printer.printNotice });
  writeBusKeyAndConfig(dataDir, { keepsData: true });
  const owner = fork(bundledFilePath("bus-owner.js"), [dataDir, program, String(port ?? "")], {
    detached: true,
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  // The new process exits without a message if another bus owner won the lock. The caller then connects to
  // that owner.
  const firstMessage = await new Promise((resolve) =>
    owner.once("message", resolve).once("close", () => resolve("ready")),
  );
  owner.unref();
  if (firstMessage !== "ready") throw new BusError(String(firstMessage));
  return owner;
}

async function registerWithBusOwner(
  dataDir: string,
  { stopController, printer }: AttachOptions,
): Promise<LocalBus | undefined> {
  const owner = await connectToBusOwner(dataDir);
  if (!owner) return undefined;
  const { socket, token } = owner;
  const disconnection = new Promise<void>((resolve) => socket.once("end", resolve).once("close", resolve));
  const lines = createInterface({ input: socket }).on("error", () => undefined);
  const sendGreeting = async (peer: Peer) => {
    socket.write(`${JSON.stringify({ token, peer })}\n`);
    const line = await Promise.race([
      new Promise<string>((resolve) => lines.once("line", resolve)),
      disconnection,
    ]);
    return Welcome.safeParse(tryParseJson(line ?? "")).data;
  };

  const welcome = await sendGreeting({ lasting: false });
  if (!welcome) return void socket.destroy();
  let isDetaching = false;
  void disconnection.then(() => {
    if (isDetaching) return;
    printer.printWarning("The local nats-server has stopped.");
    stopController.abort(new BusError("The local stack was lost. Its runs are kept: run the command again."));
  });
  const bus: LocalBus = {
    ...welcome,
    env: envForLocalBus({ url: welcome.url, dataDir }, process.env),
    async sendPeerInfo(peer) {
      bus.peers = (await sendGreeting(peer))?.peers ?? [];
    },
    async detach() {
      isDetaching = true;
      socket.end();
      await disconnection;
      socket.destroy();
    },
  };
  return bus;
}
