import type { ChildProcess } from "node:child_process";
import { Server, type Socket } from "node:net";
import type { AllowedHost } from "@tercet/config";
import { type Destination, isLoopback, withoutBrackets } from "@tercet/network";
import { nodeProgramCommand } from "../sandbox/node-command.ts";
import { spellingsOf } from "./hosts.ts";

// The sandbox has a network of its own, with only a loopback. Before the command starts, a few lines of Node
// listen there, pass the listening sockets to the service over a Unix socket, and exit. The service then
// accepts the command's connections itself, and nothing in the sandbox can stop it or talk to it otherwise.

const BRIDGE_PROGRAM = `
const listen = ([host, port], index) => new Promise((resolve, reject) => {
  const server = require("node:net").createServer();
  server.on("error", host === "::1" ? resolve : reject);
  server.listen(port, host, () => process.send(index, server, resolve));
});
process.on("disconnect", () => process.exit());
Promise.all(JSON.parse(process.argv[1]).map(listen)).then(() => process.disconnect());
`;

/** The place in the child's `stdio` that must be "ipc". */
const CHANNEL_DESCRIPTOR = 3;
/** This is above the ports that Linux hands out, and is no program's default. */
const FIRST_PROXY_PORT = 61_080;
const FIRST_UNPRIVILEGED_PORT = 1024;
const MOST_CONNECTIONS = 512;

interface Listener {
  address: string;
  port: number;
  /** Where its connections go. The proxy's own listener has none. */
  destination?: Destination;
}

export interface Bridge {
  proxyPort: number;
  /** An allowed port of the machine's loopback is too low to listen on, and can only be reached by proxy. */
  proxiesLoopback: boolean;
  listeners: Listener[];
}

/** Each allowed port of the machine's loopback appears as the same port of the sandbox's loopback. */
export function bridgeOf(allowed: AllowedHost[]): Bridge {
  const loopback = allowed.filter(({ host }) => isLoopback(host));
  let proxyPort = FIRST_PROXY_PORT;
  while (loopback.some(({ port }) => port === proxyPort)) proxyPort++;
  const listeners = new Map<string, Listener>([["proxy", { address: "127.0.0.1", port: proxyPort }]]);
  for (const destination of loopback.filter(({ port }) => port >= FIRST_UNPRIVILEGED_PORT)) {
    const { host, port } = destination;
    for (const address of spellingsOf(host).filter((spelling) => spelling !== "localhost"))
      listeners.set(`${address}:${port}`, { address: withoutBrackets(address), port, destination });
  }
  const proxiesLoopback = loopback.some(({ port }) => port < FIRST_UNPRIVILEGED_PORT);
  return { proxyPort, proxiesLoopback, listeners: [...listeners.values()] };
}

/** Gives the shell lines that open the bridge, and then keep the command from inheriting its channel. */
export function resolveBridgeScript({ listeners }: Bridge): string[] {
  const addresses = JSON.stringify(listeners.map(({ address, port }) => [address, port]));
  return [
    `${nodeProgramCommand(BRIDGE_PROGRAM, addresses)} || exit`,
    `exec ${CHANNEL_DESCRIPTOR}>&-`,
    "unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE",
  ];
}

/** Hands each of the sandbox's connections to `accept`, until the sandbox ends. */
export function acceptConnections(
  child: ChildProcess,
  { listeners }: Bridge,
  accept: (client: Socket, destination?: Destination) => void,
): void {
  const servers: Server[] = [];
  let hasEnded = false;
  child.once("close", () => {
    hasEnded = true;
    for (const server of servers) server.close();
  });
  child.on("message", (index, server) => {
    if (!(server instanceof Server)) return;
    if (hasEnded) return void server.close();
    server.maxConnections = MOST_CONNECTIONS;
    server.on("connection", (client) => accept(client, listeners[Number(index)]?.destination));
    // A connection that cannot be accepted fails in the command, and must not end the service.
    server.on("error", () => undefined);
    servers.push(server);
  });
}
