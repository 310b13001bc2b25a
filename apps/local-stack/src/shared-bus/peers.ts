import { resolve } from "node:path";
import { dataDirOf } from "@tercet/bus/server";
import { hashOf, InputError } from "@tercet/contracts";
import type { Setup } from "../../../cli/src/session/preflight.ts";
import { warn } from "../../../cli/src/terminal/output.ts";
import { renewGatewayToken } from "../data-folder/private-folder.ts";
import type { LocalBus } from "./attach.ts";

/** Workers on one bus share its tasks, so they must have the same tools and the same key. */
export async function joinAsWorkers(local: LocalBus, setup: Setup, { lasting }: { lasting: boolean }) {
  const account = Object.entries(process.env).filter(([name]) => name.startsWith("ANTHROPIC_"));
  const fingerprint = hashOf([
    setup.tools,
    { ...setup.workspace, hidden: [] },
    [...setup.blueprints],
    [...setup.schedules],
    setup.prices,
    [...setup.webhooks],
    Object.fromEntries(account),
  ]);
  await local.declare({ lasting, fingerprint, config: setup.config.path });
  const other = local.peers.find((peer) => peer.fingerprint && peer.fingerprint !== fingerprint);
  if (!other) return;
  throw new InputError(
    `Another command is running a local stack here with other tools, blueprints or credentials (${other.config ?? "no config file"}). ` +
      "Wait for it to end, or set TERCET_DATA_DIR to another folder.",
  );
}

/** Another command that lasts may be a gateway, which goes on using the token that it started with. */
export function renewGatewayTokenIfAlone({ peers }: LocalBus): void {
  if (!peers.some(({ lasting }) => lasting)) renewGatewayToken(dataDirOf(process.env));
}

export function warnOfOtherConfig({ peers }: LocalBus): void {
  const named = process.env.TERCET_CONFIG;
  const stack = peers.find(({ fingerprint }) => fingerprint);
  if (!named || !stack || stack.config === resolve(named)) return;
  warn(`The stack that is up uses ${stack.config ?? "no config file"}, so ${named} has no effect.`);
}
