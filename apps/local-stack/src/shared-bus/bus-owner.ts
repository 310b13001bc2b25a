import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { messageOf, tryParseJson } from "@tercet/base";
import { localStackSecretPaths } from "@tercet/config";
import { type NatsServer, startNatsServer } from "../nats-server/start-server.ts";
import { acquireOwnerLock } from "./owner-lock.ts";
import { Greeting, type Peer, type Welcome } from "./owner-protocol.ts";

// This file is a program, the bus owner. It runs nats-server on a data folder for as long as some command is
// connected to the bus owner. No command owns the server, so commands can share the bus, and can start, end
// or be killed in any order.

const [dataDir = "", program = "", port] = process.argv.slice(2);
const { serverConfig, busAddress } = localStackSecretPaths(dataDir);
const token = randomUUID();
const peers = new Map<Socket, Peer>();
let server: Promise<NatsServer> | undefined;
let isClosing = false;

const listener = createServer({ allowHalfOpen: true }, acceptConnection).listen(0, "127.0.0.1");
await once(listener, "listening");
const address = listener.address();
const releaseLock = await acquireOwnerLock(dataDir, { pid: process.pid, token, port: Object(address).port });
if (!releaseLock) process.exit(0);

try {
  server = startServer();
  void (await server).exited.then(stopServerAndExit);
} catch (error) {
  process.send?.(messageOf(error), () => process.exit(1));
}
// The command that started this process keeps the IPC channel open until it has connected, so the server is
// not stopped as unused before then.
process.on("disconnect", stopIfUnused).on("SIGTERM", stopServerAndExit);
if (process.connected)
  await server?.then(
    () => process.send?.("ready"),
    () => undefined,
  );
else stopIfUnused();

async function startServer(): Promise<NatsServer> {
  const args = ["--config", serverConfig];
  const runningServer = await startNatsServer({
    program,
    storeDir: dataDir,
    port: Number(port) || undefined,
    args,
  });
  await writeFile(busAddress, new URL(runningServer.url).host, { mode: 0o600 });
  return runningServer;
}

function acceptConnection(socket: Socket): void {
  const removePeer = () => {
    if (peers.delete(socket)) stopIfUnused();
    // The last command's socket stays open until this process ends. That command waits for the socket to
    // close, so nothing is left running when the command returns.
    if (!isClosing) socket.destroy();
  };
  socket.on("end", removePeer);
  createInterface({ input: socket })
    .on("error", removePeer)
    .on("line", async (line) => {
      const greeting = Greeting.safeParse(tryParseJson(line)).data;
      if (isClosing) return;
      if (greeting?.token !== token || !server) return void socket.destroy();
      const otherPeers = [...peers].flatMap(([other, peer]) => (other === socket ? [] : [peer]));
      peers.set(socket, greeting.peer);
      const runningServer = await server.catch(() => undefined);
      if (runningServer)
        socket.write(`${JSON.stringify({ url: runningServer.url, peers: otherPeers } satisfies Welcome)}\n`);
    });
}

function stopIfUnused(): void {
  if (peers.size === 0 && !process.connected) void stopServerAndExit();
}

async function stopServerAndExit(): Promise<void> {
  if (isClosing) return;
  isClosing = true;
  await (await server?.catch(() => undefined))?.stop();
  await rm(busAddress, { force: true });
  await releaseLock?.();
  process.exit(0);
}
