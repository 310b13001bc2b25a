import { type Environment, InputError, whenAborted } from "@tercet/base";
import { BusError, connectBus, readRunStart, type Transport, topologyFrom } from "@tercet/bus";
import { dataDirOf } from "@tercet/config";
import { readGatewaySettings } from "@tercet/gateway/settings";
import {
  attachToLocalBus,
  printConsoleLink,
  registerWorkers,
  renewGatewayTokenIfAlone,
  SERVICES_WITH_GATEWAY,
  startServices,
  withRetentionOfFolder,
} from "@tercet/local-stack";
import { modelsOf } from "@tercet/run";
import { EXIT } from "../../process/exit-codes.ts";
import { watchForInterrupt } from "../../process/interrupt-signals.ts";
import { HOW_TO_ADD_TOOLS, loadCredentialsOrRefuse, readStackConfig } from "../../session/preflight.ts";
import { print, printer, printNotice, printWarning } from "../../terminal/output.ts";
import { StackLines } from "../../terminal/stack-lines.ts";
import { paintFor } from "../../terminal/style.ts";

export async function main({ port }: { port: number }): Promise<number> {
  const stackConfig = readStackConfig(process.env);
  readGatewaySettings(process.env);
  const stopController = watchForInterrupt();
  const dataDir = dataDirOf(process.env);
  const localBus = process.env.NATS_URL
    ? undefined
    : await attachToLocalBus(dataDir, { port, stopController, printer });
  const env = localBus?.env ?? process.env;
  const readableLog = process.stdout.isTTY ? openReadableLog(env) : undefined;
  try {
    if (localBus?.peers.some(({ lasting, fingerprint }) => lasting && fingerprint)) {
      throw new InputError(
        `A stack is already up here, at ${localBus.url}. Add workers with: tercet serve <service>`,
      );
    }
    if (localBus) {
      await registerWorkers(localBus, stackConfig, { lasting: true });
      renewGatewayTokenIfAlone(localBus);
    }
    const services = await startServices({
      env: localBus ? withRetentionOfFolder(dataDir, env) : env,
      onLogLine: readableLog?.add,
      names: SERVICES_WITH_GATEWAY,
      lasting: true,
      printer,
      signal: stopController.signal,
    });

    for (const warning of stackConfig.tools.warnings) printWarning(warning);
    if (Object.keys(stackConfig.tools.servers).length === 0) printWarning(HOW_TO_ADD_TOOLS);
    const models = [...stackConfig.blueprints.values()].flatMap(modelsOf);
    await loadCredentialsOrRefuse(
      { providers: stackConfig.providers, models },
      "Until then, only runs that need none of those models will work.",
    ).catch((error: Error) => printWarning(error.message));
    printNotice(
      localBus
        ? `Tercet is up at ${localBus.url}, with its data in ${dataDir}`
        : "Tercet is up on the bus at NATS_URL.",
    );
    if (localBus)
      printNotice(
        `Other programs connect with: ${shellAssignments(localBus.env, ["NATS_URL", "NATS_NKEY"])}`,
      );
    if (services.consoleUrl) printConsoleLink(services.consoleUrl, process.env, printer);
    printNotice(
      `Submit with "tercet run", or publish to ${topologyFrom(process.env).namespace}.goals. Ctrl-C stops the stack.`,
    );

    await whenAborted(stopController.signal);
    await services.stop();
    if (stopController.signal.reason instanceof BusError) throw stopController.signal.reason;
    return EXIT.ok;
  } finally {
    await readableLog?.close();
    await localBus?.detach();
  }
}

function openReadableLog(env: Environment) {
  let connecting: Promise<Transport> | undefined;
  async function readGoal(runId: string): Promise<string | undefined> {
    connecting ??= connectBus(env, { name: "tercet-up" }).catch((error: unknown) => {
      connecting = undefined;
      throw error;
    });
    return (await readRunStart(await connecting, runId))?.goal.goal;
  }
  const lines = new StackLines({ print, paint: paintFor(process.stdout), readGoal });
  return {
    add: (line: string) => lines.add(line),
    async close() {
      await lines.close();
      await (await connecting)?.close();
    },
  };
}

/** Formats the variables so that they can be pasted into a shell, even when a path has spaces. */
function shellAssignments(env: Environment, names: string[]): string {
  const quoteForShell = (value = "") =>
    /^[\w./:-]+$/.test(value) ? value : `'${value.replaceAll("'", "'\\''")}'`;
  return names.map((name) => `${name}=${quoteForShell(env[name])}`).join(" ");
}
