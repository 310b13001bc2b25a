import { type ChildProcess, fork } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { type Environment, LONGEST_TIMER_MS, sleep, whenAborted } from "@tercet/base";
import { BusError } from "@tercet/bus";
import { LOCAL_STACK_VARIABLE, loadAdmissionPolicy, loadConfig } from "@tercet/config";
import { Service } from "@tercet/contracts";
import { describeTraceExportFailures } from "@tercet/run";
import { exportsTraces, serviceSettingsFrom } from "@tercet/runtime";
import type { Printer } from "../printer.ts";
import { specialistsInBlueprints } from "../stack-config.ts";
import { bundledFilePath } from "./bundled-file.ts";
import { MAX_SILENCE_MS, PING, watchForHang } from "./hang-watch.ts";

export type ServiceName = Service | "gateway";

export const SERVICES_WITH_GATEWAY: ServiceName[] = [...Service.options, "gateway"];

export interface RunningServices {
  /** The console's address, if the gateway is one of the services. */
  consoleUrl?: string;
  stop(): Promise<void>;
}

interface ServicesOptions {
  env: Environment;
  /** Without a log file or `onLogLine`, the services log to standard output. */
  logFile?: string;
  onLogLine?(line: string): void;
  names?: ServiceName[];
  /**
   * The path of a config file for the orchestrator alone. Its blueprints also decide which specialists the
   * executor serves.
   */
  orchestratorConfigPath?: string;
  /** Whether the stack runs until it is told to stop. Only a lasting stack fires schedules and reads triggers. */
  lasting?: boolean;
  /** Aborting this signal ends the wait for services that are slow to start. */
  signal: AbortSignal;
  printer: Printer;
}

/** An answer to a ping, the news that the service is ready, or the reason why it has lost a batch of spans. */
type ServiceMessage = typeof PING | { url?: string } | { trace_export_failure: string };

const MAX_LOG_BYTES = 10 * 1024 * 1024;
const SLOW_WARNING_MS = 3_000;
const RESTART_DELAY_MS = 1_000;
/** The time that a service has, after its grace period, to close its tool servers and export its traces. */
const SHUTDOWN_ALLOWANCE_MS = 30_000;

/**
 * Runs each service as a process of its own, and restarts a service that dies or hangs. Resolves when all the
 * services are ready.
 */
export async function startServices({
  env,
  logFile,
  onLogLine,
  names = Service.options,
  orchestratorConfigPath = env.TERCET_CONFIG,
  lasting = false,
  signal,
  printer,
}: ServicesOptions): Promise<RunningServices> {
  const specialistFlags = names.includes("executor")
    ? specialistsInBlueprints(
        loadAdmissionPolicy(loadConfig({ TERCET_CONFIG: orchestratorConfigPath })).blueprints,
      ).map((name) => `--specialist=${name}`)
    : [];
  const stopLimitMs = Math.min(
    serviceSettingsFrom(env).TERCET_GRACE_MS + SHUTDOWN_ALLOWANCE_MS,
    LONGEST_TIMER_MS,
  );
  const logIsLarge = logFile && (statSync(logFile, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
  const output = logFile ? openSync(logFile, logIsLarge ? "w" : "a", 0o600) : process.stdout.fd;
  const children = new Map<ChildProcess, { name: ServiceName; exited: Promise<unknown> }>();
  const exportFailures = new Map<Service, string>();
  const stopController = new AbortController();
  let consoleUrl: string | undefined;

  function envOf(name: ServiceName): Environment {
    if (name === "orchestrator") return { ...withoutModelKey(env), TERCET_CONFIG: orchestratorConfigPath };
    // A restarted gateway uses the same port, so that console pages that are open can reconnect.
    return name === "gateway"
      ? { ...withoutModelKey(env), ...(consoleUrl && { TERCET_PORT: new URL(consoleUrl).port || "80" }) }
      : env;
  }

  function startService(name: ServiceName): Promise<void> {
    // In a process group of its own, the service does not get the terminal's Ctrl-C. The service stops when
    // this process disconnects or dies.
    const child = fork(
      bundledFilePath("tercet.js"),
      ["serve", name, ...(name === "executor" ? specialistFlags : [])],
      {
        // The services cannot all listen on one health port, so none of them does.
        env: {
          ...envOf(name),
          TERCET_HEALTH_PORT: undefined,
          [LOCAL_STACK_VARIABLE]: lasting ? "lasting" : "temporary",
        },
        detached: true,
        execArgv: [],
        stdio: ["ignore", onLogLine ? "pipe" : output, "pipe", "ipc"],
      },
    );
    if (child.stdout && onLogLine) createInterface({ input: child.stdout }).on("line", onLogLine);
    let stderrTail = "";
    child.stderr?.on("data", (chunk) => {
      stderrTail = `${stderrTail}${chunk}`.slice(-2_000);
    });
    const exited = new Promise((resolve) => child.once("exit", resolve)).then(() => children.delete(child));
    children.set(child, { name, exited });
    watchForHang(child, () => kill(child, `has not answered for ${MAX_SILENCE_MS / 1_000} s`));
    child.on("message", (message: ServiceMessage) => {
      if (message !== PING && "trace_export_failure" in message && name !== "gateway")
        exportFailures.set(name, message.trace_export_failure);
    });
    return new Promise((resolve, reject) => {
      child.once("close", () => reject(new BusError(`The ${name} did not start. ${stderrTail.trim()}`)));
      child.on("message", function onReady(message: ServiceMessage) {
        if (message === PING || "trace_export_failure" in message) return;
        child.off("message", onReady);
        consoleUrl ??= message.url;
        resolve();
        void exited.then(() => restart(name, stderrTail));
      });
    });
  }

  function kill(child: ChildProcess, reason: string): void {
    printer.printWarning(`The ${children.get(child)?.name} ${reason}, so it is being killed.`);
    child.kill("SIGKILL");
  }

  async function restart(name: ServiceName, stderrTail: string): Promise<void> {
    if (stopController.signal.aborted) return;
    printer.printWarning(`The ${name} stopped, and is being started again. ${stderrTail.trim()}`);
    await sleep(RESTART_DELAY_MS, stopController.signal);
    if (!stopController.signal.aborted)
      await startService(name).catch((error: Error) => restart(name, error.message));
  }

  async function stop(): Promise<void> {
    stopController.abort();
    // A lasting stack has told of its earlier failures as they happened, and they may have been mended since.
    if (lasting) exportFailures.clear();
    for (const child of children.keys()) child.kill("SIGTERM");
    const slowWarningTimer = setTimeout(
      () =>
        printer.printWarning(
          describeWait(
            [...children.values()].map(({ name }) => name),
            env,
          ),
        ),
      SLOW_WARNING_MS,
    );
    const killTimer = setTimeout(() => {
      for (const child of children.keys()) kill(child, "has not stopped in time");
    }, stopLimitMs);
    await Promise.all([...children.values()].map(({ exited }) => exited));
    clearTimeout(slowWarningTimer);
    clearTimeout(killTimer);
    process.off("exit", killAll);
    if (logFile) closeSync(output);
    // A service exports its last spans as it stops, which is after a command has printed the link to them.
    const workers = [...exportFailures].map(([service, trace_export_failure]) => ({
      service,
      trace_export_failure,
    }));
    for (const warning of describeTraceExportFailures(workers)) printer.printWarning(warning);
  }

  const killAll = () => {
    for (const child of children.keys()) child.kill("SIGKILL");
  };
  process.on("exit", killAll);
  const slowWarningTimer = setTimeout(
    () => printer.printWarning("Waiting for the services and their tool servers to start."),
    2 * SLOW_WARNING_MS,
  );
  try {
    await Promise.race([Promise.all(names.map(startService)), whenAborted(signal)]);
    return { consoleUrl, stop };
  } catch (error) {
    await stop();
    throw error;
  } finally {
    clearTimeout(slowWarningTimer);
  }
}

function describeWait(names: ServiceName[], env: Environment): string {
  // An exporter keeps trying a collector that is down for some seconds.
  if (exportsTraces(env))
    return "Waiting for the services to finish any write, and to export their last spans. Press Ctrl-C to stop at once.";
  return names.includes("executor")
    ? "Waiting for a write to finish. Press Ctrl-C to stop without its result."
    : `Waiting for the ${names.join(" and the ")} to stop. Press Ctrl-C to stop at once.`;
}

export function withoutModelKey(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("ANTHROPIC_")));
}
