import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Environment } from "@tercet/bus";
import { type Client, connect } from "@tercet/client";
import { hashOf, InputError } from "@tercet/contracts";
import { interruption } from "./interruption.ts";
import { attach, dataDirOf, isBusUp, type LocalBus } from "./local/attach.ts";
import { adoptRun, rememberedConfig } from "./local/paused-runs.ts";
import { type Services, startServices } from "./local/services.ts";
import { readSetup, type Setup } from "./preflight.ts";
import { warn } from "./terminal/output.ts";

/** A command's connection: to `NATS_URL`, to the stack that is up, or to one that lasts as long as it does. */
export class Session {
  readonly client: Client;
  /** Aborts when the person leaves, or the local bus is lost. */
  readonly signal: AbortSignal;
  readonly #local: LocalBus | undefined;
  #services: Services | undefined;

  private constructor(client: Client, local: LocalBus | undefined, signal: AbortSignal) {
    this.client = client;
    this.#local = local;
    this.signal = signal;
  }

  static async use<T>(act: (session: Session) => Promise<T>): Promise<T> {
    const stopping = interruption();
    const local = process.env.NATS_URL ? undefined : await attach(dataDirOf(process.env), { stopping });
    let session: Session | undefined;
    try {
      session = new Session(await connect({ env: local?.env ?? process.env }), local, stopping.signal);
      return await act(session);
    } finally {
      if (session) await session.#close();
      await local?.leave();
    }
  }

  /** Whether runs stop moving when this command ends. */
  get temporary(): boolean {
    return this.#local !== undefined && !this.#local.peers.some(({ lasting }) => lasting);
  }

  /** Starts the four services for this command's duration, unless a lasting stack has them. */
  async ensureServices(runId: string, given?: Setup): Promise<void> {
    const local = this.#local;
    if (!local || this.#services) return;
    if (!this.temporary) return warnOfOtherConfig(local);

    const dataDir = dataDirOf(process.env);
    const env = { ...local.env, TERCET_CONFIG: local.env.TERCET_CONFIG || rememberedConfig(dataDir, runId) };
    const setup = given ?? readSetup(env);
    await joinAsWorkers(local, setup, { lasting: false });
    await adoptRun(dataDir, { runId, setup, client: this.client });
    this.#services = await startServices({
      env,
      logFile: join(dataDir, "services.log"),
      signal: this.signal,
    });
    for (const problem of (await this.client.fleet()).catalogue?.problems ?? []) warn(problem);
  }

  async #close(): Promise<void> {
    await this.#services?.stop();
    await this.client.close();
  }
}

/** Workers on one bus share its tasks, so they must have the same tools and the same key. */
export async function joinAsWorkers(local: LocalBus, setup: Setup, { lasting }: { lasting: boolean }) {
  const account = Object.entries(process.env).filter(([name]) => name.startsWith("ANTHROPIC_"));
  const fingerprint = hashOf([setup.tools, [...setup.blueprints], Object.fromEntries(account)]);
  await local.declare({ lasting, fingerprint, config: setup.config.path });
  const other = local.peers.find((peer) => peer.fingerprint && peer.fingerprint !== fingerprint);
  if (!other) return;
  throw new InputError(
    `Another command is running a local stack here with other tools, blueprints or credentials (${other.config ?? "no config file"}). ` +
      "Wait for it to end, or set TERCET_DATA_DIR to another folder.",
  );
}

function warnOfOtherConfig({ peers }: LocalBus): void {
  const named = process.env.TERCET_CONFIG;
  const stack = peers.find(({ fingerprint }) => fingerprint);
  if (!named || !stack || stack.config === resolve(named)) return;
  warn(`The stack that is up uses ${stack.config ?? "no config file"}, so ${named} has no effect.`);
}

/** Whether a command would have to start a stack of its own, as far as can be told without starting one. */
export async function nothingIsUp(env: Environment): Promise<boolean> {
  return !env.NATS_URL && !(await isBusUp(dataDirOf(env)));
}

/** Lets commands that only read avoid making a data folder wherever they are typed. */
export function hasNoRuns(env: Environment): boolean {
  return !env.NATS_URL && !existsSync(dataDirOf(env));
}

export function sessionForRun<T>(runId: string, act: (session: Session) => Promise<T>): Promise<T> {
  if (!hasNoRuns(process.env)) return Session.use(act);
  throw new InputError(`There is no run ${runId}: NATS_URL is not set, and nothing has run in this folder.`);
}
