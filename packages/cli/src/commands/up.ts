import { BusError, type Environment, topologyFrom, whenAborted } from "@tercet/bus";
import { dataDirOf } from "@tercet/bus/server";
import { InputError } from "@tercet/contracts";
import { readGatewaySettings } from "@tercet/gateway/settings";
import { EXIT } from "../exit-codes.ts";
import { interruption } from "../interruption.ts";
import { attach } from "../local/attach.ts";
import { announceConsole } from "../local/console-link.ts";
import { joinAsWorkers, renewGatewayTokenIfAlone } from "../local/peers.ts";
import { startServices, WITH_GATEWAY } from "../local/services.ts";
import { HOW_TO_ADD_TOOLS, readSetup, requireCredentials } from "../preflight.ts";
import { tell, warn } from "../terminal/output.ts";

export async function main({ port }: { port: number }): Promise<number> {
  const setup = readSetup(process.env);
  readGatewaySettings(process.env);
  const stopping = interruption();
  const dataDir = dataDirOf(process.env);
  const local = process.env.NATS_URL ? undefined : await attach(dataDir, { port, stopping });
  try {
    if (local?.peers.some(({ lasting, fingerprint }) => lasting && fingerprint)) {
      throw new InputError(
        `A stack is already up here, at ${local.url}. Add workers with: tercet serve <service>`,
      );
    }
    if (local) {
      await joinAsWorkers(local, setup, { lasting: true });
      renewGatewayTokenIfAlone(local);
    }
    const services = await startServices({
      env: local?.env ?? process.env,
      names: WITH_GATEWAY,
      lasting: true,
      signal: stopping.signal,
    });

    if (Object.keys(setup.tools.servers).length === 0) warn(HOW_TO_ADD_TOOLS);
    await requireCredentials("Until then, only runs that need no model will work.").catch((error: Error) =>
      warn(error.message),
    );
    tell(
      local
        ? `Tercet is up at ${local.url}, with its data in ${dataDir}`
        : "Tercet is up on the bus at NATS_URL.",
    );
    if (local) tell(`Other programs connect with: ${shellAssignments(local.env, ["NATS_URL", "NATS_NKEY"])}`);
    if (services.url) announceConsole(services.url, process.env);
    tell(
      `Submit with "tercet run", or publish to ${topologyFrom(process.env).namespace}.goals. Ctrl-C stops the stack.`,
    );

    await whenAborted(stopping.signal);
    await services.stop();
    if (stopping.signal.reason instanceof BusError) throw stopping.signal.reason;
    return EXIT.ok;
  } finally {
    await local?.leave();
  }
}

/** Ready to paste into a shell, also when a path has spaces. */
function shellAssignments(env: Environment, names: string[]): string {
  const quoted = (value = "") => (/^[\w./:-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`);
  return names.map((name) => `${name}=${quoted(env[name])}`).join(" ");
}
