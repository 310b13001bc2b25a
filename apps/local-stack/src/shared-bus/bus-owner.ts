import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { secretsIn } from "@tercet/bus/server";
import { messageOf, tryJson } from "@tercet/contracts";
import { type NatsServer, startNatsServer } from "../nats-server/start-server.ts";
import { takeLock } from "./owner-lock.ts";
import { Greeting, type Peer, type Welcome } from "./owner-protocol.ts";

// A small process that runs nats-server on a data folder while some command is connected to it.
// Commands can then share the bus, and come and go, or be killed, in any order.

const [dataDir = "", program = "", port] = process.argv.slice(2);
const { serverConfig, busAddress } = secretsIn(dataDir);
const token = randomUUID();
const peers = new Map<Socket, Peer>();
let server: Promise<NatsServer> | undefined;
let closing = false;

const door = createServer({ allowHalfOpen: true }, admit).listen(0, "127.0.0.1");
await once(door, "listening");
const address = door.address();
const release = await takeLock(dataDir, { pid: process.pid, token, port: Object(address).port });
if (!release) process.exit(0);

try {
  server = startServer();
  void (await server).exited.then(close);
} catch (error) {
  process.send?.(messageOf(error), () => process.exit(1));
}
// The command that started this holds it open until it has connected.
process.on("disconnect", closeIfUnused).on("SIGTERM", close);
if (process.connected)
  await server?.then(
    () => process.send?.("ready"),
    () => undefined,
  );
else closeIfUnused();

async function startServer(): Promise<NatsServer> {
  const args = ["--config", serverConfig];
  const started = await startNatsServer({
    program,
    storeDir: dataDir,
    port: Number(port) || undefined,
    args,
  });
  await writeFile(busAddress, new URL(started.url).host, { mode: 0o600 });
  return started;
}

function admit(socket: Socket): void {
  const leave = () => {
    if (peers.delete(socket)) closeIfUnused();
    // The last to leave waits for this process to end, so nothing is left running when it returns.
    if (!closing) socket.destroy();
  };
  socket.on("end", leave);
  createInterface({ input: socket })
    .on("error", leave)
    .on("line", async (line) => {
      const greeting = Greeting.safeParse(tryJson(line)).data;
      if (closing) return;
      if (greeting?.token !== token || !server) return void socket.destroy();
      const others = [...peers].flatMap(([other, peer]) => (other === socket ? [] : [peer]));
      peers.set(socket, greeting.peer);
      const started = await server.catch(() => undefined);
      if (started) socket.write(`${JSON.stringify({ url: started.url, peers: others } satisfies Welcome)}\n`);
    });
}

function closeIfUnused(): void {
  if (peers.size === 0 && !process.connected) void close();
}

async function close(): Promise<void> {
  if (closing) return;
  closing = true;
  await (await server?.catch(() => undefined))?.stop();
  await rm(busAddress, { force: true });
  await release?.();
  process.exit(0);
}
