import { type ChildProcess, fork } from "node:child_process";
import { closeSync, openSync, statSync } from "node:fs";
import { BusError, type Environment, LONGEST_TIMER_MS, pause, whenAborted } from "@tercet/bus";
import { Service } from "@tercet/contracts";
import { LOCAL_STACK, loadConfig, settingsFrom, termsIn } from "@tercet/runtime";
import { specialistsIn } from "../../../cli/src/input/specialist-flag.ts";
import { warn } from "../../../cli/src/terminal/output.ts";
import { builtFile } from "./bundled-file.ts";
import { MAX_SILENCE_MS, PING, watchForHang } from "./hang-watch.ts";

export type Program = Service | "gateway";

export const WITH_GATEWAY: Program[] = [...Service.options, "gateway"];

export interface Services {
  /** The console's, if the gateway is among them. */
  url?: string;
  stop(): Promise<void>;
}

interface ServicesOptions {
  env: Environment;
  /** Without one, the services log to standard output. */
  logFile?: string;
  names?: Program[];
  /** A config for the orchestrator alone, which also says which specialists there are. */
  orchestration?: string;
  /** Only a stack that lasts keeps its schedules. */
  lasting?: boolean;
  /** Stops the wait for services that are slow to start. */
  signal: AbortSignal;
}

const MAX_LOG_BYTES = 10 * 1024 * 1024;
const SLOW_MS = 3_000;
const RESTART_DELAY_MS = 1_000;
/** After the grace period, for a service to close its tool servers and export its traces. */
const CLOSING_MS = 30_000;

/** Runs each service as a process of its own, and starts it again if it dies or hangs. Resolves when all are ready. */
export async function startServices({
  env,
  logFile,
  names = Service.options,
  orchestration = env.TERCET_CONFIG,
  lasting = false,
  signal,
}: ServicesOptions): Promise<Services> {
  const everySpecialist = names.includes("executor")
    ? specialistsIn(termsIn(loadConfig({ TERCET_CONFIG: orchestration })).blueprints).map(
        (name) => `--specialist=${name}`,
      )
    : [];
  const stopLimitMs = Math.min(settingsFrom(env).TERCET_GRACE_MS + CLOSING_MS, LONGEST_TIMER_MS);
  const logIsLarge = logFile && (statSync(logFile, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
  const output = logFile ? openSync(logFile, logIsLarge ? "w" : "a", 0o600) : process.stdout.fd;
  const running = new Map<ChildProcess, { name: Program; exited: Promise<unknown> }>();
  const stopping = new AbortController();
  let url: string | undefined;

  function envOf(name: Program): Environment {
    if (name === "orchestrator") return { ...withoutModelKey(env), TERCET_CONFIG: orchestration };
    // Open pages find a gateway again only at the same port.
    return name === "gateway"
      ? { ...withoutModelKey(env), ...(url && { TERCET_PORT: new URL(url).port || "80" }) }
      : env;
  }

  function launch(name: Program): Promise<void> {
    // In a group of its own, Ctrl-C does not reach it. It stops when this process disconnects or dies.
    const child = fork(
      builtFile("tercet.js"),
      ["serve", name, ...(name === "executor" ? everySpecialist : [])],
      {
        // One port cannot serve several processes.
        env: {
          ...envOf(name),
          TERCET_HEALTH_PORT: undefined,
          [LOCAL_STACK]: lasting ? "lasting" : "temporary",
        },
        detached: true,
        execArgv: [],
        stdio: ["ignore", output, "pipe", "ipc"],
      },
    );
    let lastWords = "";
    child.stderr?.on("data", (chunk) => {
      lastWords = `${lastWords}${chunk}`.slice(-2_000);
    });
    const exited = new Promise((resolve) => child.once("exit", resolve)).then(() => running.delete(child));
    running.set(child, { name, exited });
    watchForHang(child, () => kill(child, `has not answered for ${MAX_SILENCE_MS / 1_000} s`));
    return new Promise((resolve, reject) => {
      child.once("close", () => reject(new BusError(`The ${name} did not start. ${lastWords.trim()}`)));
      child.on("message", function onReady(message: typeof PING | { url?: string }) {
        if (message === PING) return;
        child.off("message", onReady);
        url ??= message.url;
        resolve();
        void exited.then(() => restart(name, lastWords));
      });
    });
  }

  function kill(child: ChildProcess, why: string): void {
    warn(`The ${running.get(child)?.name} ${why}, so it is being killed.`);
    child.kill("SIGKILL");
  }

  async function restart(name: Program, lastWords: string): Promise<void> {
    if (stopping.signal.aborted) return;
    warn(`The ${name} stopped, and is being started again. ${lastWords.trim()}`);
    await pause(RESTART_DELAY_MS, stopping.signal);
    if (!stopping.signal.aborted) await launch(name).catch((error: Error) => restart(name, error.message));
  }

  async function stop(): Promise<void> {
    stopping.abort();
    for (const child of running.keys()) child.kill("SIGTERM");
    const slow = setTimeout(() => warn(describeWait([...running.values()].map(({ name }) => name))), SLOW_MS);
    const overdue = setTimeout(() => {
      for (const child of running.keys()) kill(child, "has not stopped in time");
    }, stopLimitMs);
    await Promise.all([...running.values()].map(({ exited }) => exited));
    clearTimeout(slow);
    clearTimeout(overdue);
    process.off("exit", killAll);
    if (logFile) closeSync(output);
  }

  const killAll = () => {
    for (const child of running.keys()) child.kill("SIGKILL");
  };
  process.on("exit", killAll);
  const slow = setTimeout(
    () => warn("Waiting for the services and their tool servers to start."),
    2 * SLOW_MS,
  );
  try {
    await Promise.race([Promise.all(names.map(launch)), whenAborted(signal)]);
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  } finally {
    clearTimeout(slow);
  }
}

function describeWait(names: Program[]): string {
  return names.includes("executor")
    ? "Waiting for a write to finish. Press Ctrl-C to stop without its result."
    : `Waiting for the ${names.join(" and the ")} to stop. Press Ctrl-C to stop at once.`;
}

export function withoutModelKey(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("ANTHROPIC_")));
}
