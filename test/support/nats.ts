import { startNatsServer } from "@tercet/local-stack";
import { inject } from "vitest";
import { folderWith, freePort } from "./files.ts";

/**
 * A real server of the test's own, open to all unless it is given keys: in a container where Docker answers, and
 * otherwise a process.
 */
export async function startNats(keys) {
  if (!inject("programs").docker) return { ...(await startNatsProcess({ args: keys?.args })), keys };
  const { GenericContainer, Wait } = await import("testcontainers");
  const container = await new GenericContainer("nats:2.15.1")
    .withCopyFilesToContainer(keys ? [{ source: keys.accounts, target: "/accounts.conf" }] : [])
    .withCommand(["--jetstream", ...(keys ? ["--config", "/accounts.conf"] : [])])
    .withExposedPorts(4222)
    .withWaitStrategy(Wait.forLogMessage("Server is ready"))
    .start();
  return {
    url: `nats://${container.getHost()}:${container.getMappedPort(4222)}`,
    keys,
    stop: () => container.stop(),
  };
}

export function startNatsProcess(options = {}) {
  return startNatsServer({ program: process.env.TERCET_NATS_SERVER, storeDir: folderWith(), ...options });
}

/** A server that can be killed, and started again on the same port and store. */
export async function restartableNats({ keys, args = [], storeDir = folderWith() } = {}) {
  const options = { port: await freePort(), storeDir, args: [...(keys?.args ?? []), ...args] };
  const nats = {
    url: `nats://127.0.0.1:${options.port}`,
    keys,
    storeDir,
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
