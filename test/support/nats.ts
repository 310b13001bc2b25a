import { startNatsServer } from "@tercet/bus/server";
import { inject } from "vitest";
import { folderWith, freePort } from "./files.ts";

/** A real server of the test's own: in a container where Docker answers, and otherwise a process. */
export async function startNats() {
  if (!inject("programs").docker) return startNatsProcess();
  const { NatsContainer } = await import("@testcontainers/nats");
  const container = await new NatsContainer("nats:2.10.27").withJetStream().start();
  const { user, pass } = container.getConnectionOptions();
  const address = `${container.getHost()}:${container.getMappedPort(4222)}`;
  return { url: `nats://${user}:${pass}@${address}`, stop: () => container.stop() };
}

export function startNatsProcess(options = {}) {
  return startNatsServer({ program: process.env.TERCET_NATS_SERVER, storeDir: folderWith(), ...options });
}

/** Options for a NATS client that knows nothing of Tercet. */
export function plainOptions(url) {
  const [{ host, username, password }] = url.split(",").map((one) => new URL(one));
  return { servers: host, user: username || undefined, pass: password || undefined };
}

/** A server that can be killed, and started again on the same port and store. */
export async function restartableNats(args = []) {
  const options = { port: await freePort(), storeDir: folderWith(), args };
  const nats = {
    url: `nats://127.0.0.1:${options.port}`,
    running: undefined,
    async start() {
      nats.running = await startNatsProcess(options);
      // The port may be taken for a moment by a client's attempt to reconnect.
      if (nats.running.url === nats.url) return nats;
      await nats.running.stop();
      return nats.start();
    },
    async kill() {
      process.kill(nats.running.pid, "SIGKILL");
      return nats.running.exited;
    },
    stop: () => nats.running?.stop(),
  };
  return nats;
}
