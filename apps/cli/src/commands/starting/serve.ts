import type { Environment } from "@tercet/bus";
import { dataDirOf } from "@tercet/bus/server";
import { DEFAULT_SPECIALIST, InputError, type Service } from "@tercet/contracts";
import {
  announceConsole,
  answerPings,
  attach,
  ensureGatewayToken,
  renewGatewayTokenIfAlone,
} from "@tercet/local-stack";
import { LOCAL_STACK, loadConfig, runService, type ServiceDefinition } from "@tercet/runtime";
import { specialistsNamed } from "../../input/specialist-flag.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { interruption } from "../../process/interrupt-signals.ts";
import { warn } from "../../terminal/output.ts";

const SERVICES: Record<Service, () => Promise<{ service: ServiceDefinition }>> = {
  orchestrator: () => import("@tercet/orchestrator"),
  planner: () => import("@tercet/planner"),
  executor: () => import("@tercet/executor"),
  critic: () => import("@tercet/critic"),
};

export async function main(
  name: Service | "gateway",
  { specialist }: { specialist?: string[] },
): Promise<number> {
  if (specialist && name !== "executor") throw new InputError("--specialist is for: tercet serve executor");
  const specialists = specialistsNamed(specialist ?? [DEFAULT_SPECIALIST]);
  const stopping = interruption();
  // A local stack's services end with the command that started them, however that ends.
  if (process.send) {
    process.once("disconnect", () => stopping.abort());
    if (!process.connected) stopping.abort();
    answerPings();
    process.channel?.unref();
  }
  const serve = await load(name, specialists);
  const local = process.env.NATS_URL ? undefined : await attach(dataDirOf(process.env), { stopping });
  try {
    if (local) warn(`NATS_URL is not set, so the ${name} uses this folder's local bus, at ${local.url}.`);
    await local?.declare({ lasting: true });
    // The first service to start does it, be it the gateway or not, so that the later ones know the new token as a secret.
    if (local) renewGatewayTokenIfAlone(local);
    const onReady = (url?: string) => {
      if (process.connected) process.send?.({ url });
      if (url && !(LOCAL_STACK in process.env)) announceConsole(url, process.env);
    };
    await serve({ env: local?.env ?? process.env, signal: stopping.signal, onReady });
    return EXIT.ok;
  } finally {
    await local?.leave();
    // A bus or a tool that hangs must not keep a stopped service alive.
    setTimeout(() => process.exit(), 1_000).unref();
  }
}

type Serve = (options: {
  env: Environment;
  signal: AbortSignal;
  onReady(url?: string): void;
}) => Promise<void>;

async function load(name: Service | "gateway", specialists: string[]): Promise<Serve> {
  if (name === "gateway") {
    const { serveGateway } = await import("@tercet/gateway");
    return (options) =>
      serveGateway({ ...options, localToken: () => ensureGatewayToken(dataDirOf(process.env)) });
  }
  const { service } = await SERVICES[name]();
  const config = loadConfig(process.env);
  return (options) => runService(service, { config, specialists, ...options });
}
