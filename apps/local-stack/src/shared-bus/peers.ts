import { resolve } from "node:path";
import { type Environment, hashOf, InputError } from "@tercet/base";
import { dataDirOf, loadConfig } from "@tercet/config";
import { renewGatewayToken } from "../data-folder/private-folder.ts";
import type { Printer } from "../printer.ts";
import type { StackConfig } from "../stack-config.ts";
import type { LocalBus } from "./attach.ts";

const ONLY_ORCHESTRATOR = "orchestrator";

/** Tells the bus owner that this command runs an orchestrator with `env`, and no workers. */
export function registerOrchestrator(localBus: LocalBus, env: Environment): Promise<void> {
  return localBus.sendPeerInfo({
    lasting: false,
    fingerprint: ONLY_ORCHESTRATOR,
    config: loadConfig(env).path,
  });
}

/**
 * Tells the bus owner that this command runs workers, and refuses if another command's workers have other
 * settings. All workers on a bus share its tasks, so they must have the same tools, blueprints and model
 * credentials. Any orchestrator may admit the goal, so a command that runs only that must have the same config file.
 */
export async function registerWorkers(
  localBus: LocalBus,
  stackConfig: StackConfig,
  { lasting }: { lasting: boolean },
) {
  const modelVariables = Object.entries(process.env).filter(([name]) => name.startsWith("ANTHROPIC_"));
  const fingerprint = hashOf([
    stackConfig.tools,
    { ...stackConfig.workspace, hidden: [] },
    [...stackConfig.blueprints],
    [...stackConfig.schedules],
    stackConfig.prices,
    [...stackConfig.providers],
    [...stackConfig.webhooks],
    Object.fromEntries(modelVariables),
  ]);
  await localBus.sendPeerInfo({ lasting, fingerprint, config: stackConfig.config.path });
  const conflictingPeer = localBus.peers.find((peer) =>
    peer.fingerprint === ONLY_ORCHESTRATOR
      ? peer.config !== stackConfig.config.path
      : peer.fingerprint && peer.fingerprint !== fingerprint,
  );
  if (!conflictingPeer) return;
  throw new InputError(
    `Another command is running a local stack here with other tools, blueprints or credentials (${conflictingPeer.config ?? "no config file"}). ` +
      "Wait for it to end, or set TERCET_DATA_DIR to another folder.",
  );
}

/**
 * The token is kept if another lasting command is attached. That command may be a gateway, which goes on
 * using the token that it started with.
 */
export function renewGatewayTokenIfAlone({ peers }: LocalBus): void {
  if (!peers.some(({ lasting }) => lasting)) renewGatewayToken(dataDirOf(process.env));
}

export function warnOfOtherConfig({ peers }: LocalBus, printer: Printer): void {
  const namedConfig = process.env.TERCET_CONFIG;
  const stack = peers.find(({ fingerprint }) => fingerprint);
  if (!namedConfig || !stack || stack.config === resolve(namedConfig)) return;
  printer.printWarning(
    `The stack that is up uses ${stack.config ?? "no config file"}, so ${namedConfig} has no effect.`,
  );
}
