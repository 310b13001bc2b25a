import { startNatsServer } from "@tercet/bus/server";
import { inject } from "vitest";
import { folderWith } from "./files.ts";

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
  const { host, username, password } = new URL(url);
  return { servers: host, user: username || undefined, pass: password || undefined };
}
