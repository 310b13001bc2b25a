import type { Service } from "@tercet/contracts";
import { loadConfig, runService, type ServiceDefinition } from "@tercet/runtime";
import { EXIT } from "../exit-codes.ts";
import { interruption } from "../interruption.ts";
import { attach, dataDirOf } from "../local/attach.ts";
import { warn } from "../terminal/output.ts";

const SERVICES: Record<Service, () => Promise<{ service: ServiceDefinition }>> = {
  orchestrator: () => import("@tercet/orchestrator"),
  planner: () => import("@tercet/planner"),
  executor: () => import("@tercet/executor"),
  critic: () => import("@tercet/critic"),
};

export async function main(name: Service): Promise<number> {
  const stopping = interruption();
  // A local stack's services end with the command that started them, however that ends.
  if (process.send) {
    process.once("disconnect", () => stopping.abort());
    if (!process.connected) stopping.abort();
    process.channel?.unref();
  }
  const { service } = await SERVICES[name]();
  const config = loadConfig(process.env);
  const local = process.env.NATS_URL ? undefined : await attach(dataDirOf(process.env), { stopping });
  try {
    if (local) warn(`NATS_URL is not set, so the ${name} uses this folder's local bus, at ${local.url}.`);
    await local?.declare({ lasting: true });
    const onReady = () => process.connected && process.send?.("ready");
    await runService(service, { config, env: local?.env ?? process.env, signal: stopping.signal, onReady });
    return EXIT.ok;
  } finally {
    await local?.leave();
    // A bus or a tool that hangs must not keep a stopped service alive.
    setTimeout(() => process.exit(), 1_000).unref();
  }
}
