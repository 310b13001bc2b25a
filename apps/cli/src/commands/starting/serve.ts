import { type Environment, InputError } from "@tercet/base";
import { dataDirOf, LOCAL_STACK_VARIABLE, loadConfig } from "@tercet/config";
import { DEFAULT_SPECIALIST, type Service } from "@tercet/contracts";
import {
  answerPings,
  attachToLocalBus,
  ensureGatewayToken,
  printConsoleLink,
  renewGatewayTokenIfAlone,
  withRetentionOfFolder,
} from "@tercet/local-stack";
import { runService, type ServiceDefinition } from "@tercet/runtime";
import { parseSpecialistNames } from "../../input/specialist-flag.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { watchForInterrupt } from "../../process/interrupt-signals.ts";
import { printer, printWarning } from "../../terminal/output.ts";

const SERVICE_LOADERS: Record<Service, () => Promise<{ service: ServiceDefinition }>> = {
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
  const specialists = parseSpecialistNames(specialist ?? [DEFAULT_SPECIALIST]);
  const stopController = watchForInterrupt();
  // A local stack's services end with the command that started them, however that command ends.
  if (process.send) {
    process.once("disconnect", () => stopController.abort());
    if (!process.connected) stopController.abort();
    answerPings();
    process.channel?.unref();
  }
  const serve = await loadService(name, specialists);
  const localBus = process.env.NATS_URL
    ? undefined
    : await attachToLocalBus(dataDirOf(process.env), { stopController, printer });
  try {
    if (localBus)
      printWarning(`NATS_URL is not set, so the ${name} uses this folder's local bus, at ${localBus.url}.`);
    await localBus?.sendPeerInfo({ lasting: true });
    // The first service to start renews the token, even if that service is not the gateway. The later
    // services then know to hide the new token as a secret.
    if (localBus) renewGatewayTokenIfAlone(localBus);
    const onReady = (url?: string) => {
      if (process.connected) process.send?.({ url });
      if (url && !(LOCAL_STACK_VARIABLE in process.env)) printConsoleLink(url, process.env, printer);
    };
    const env =
      localBus && name === "orchestrator"
        ? withRetentionOfFolder(dataDirOf(process.env), localBus.env)
        : localBus?.env;
    await serve({ env: env ?? process.env, signal: stopController.signal, onReady });
    return EXIT.ok;
  } finally {
    await localBus?.detach();
    // A bus or a tool that hangs must not keep a stopped service alive.
    setTimeout(() => process.exit(), 1_000).unref();
  }
}

type Serve = (options: {
  env: Environment;
  signal: AbortSignal;
  onReady(url?: string): void;
}) => Promise<void>;

async function loadService(name: Service | "gateway", specialists: string[]): Promise<Serve> {
  if (name === "gateway") {
    const { serveGateway } = await import("@tercet/gateway");
    return (options) =>
      serveGateway({ ...options, localToken: () => ensureGatewayToken(dataDirOf(process.env)) });
  }
  const { service } = await SERVICE_LOADERS[name]();
  const config = loadConfig(process.env);
  const onExportFailure = (reason: string) =>
    process.send?.({ trace_export_failure: reason }, () => undefined);
  return (options) => runService(service, { config, specialists, onExportFailure, ...options });
}
