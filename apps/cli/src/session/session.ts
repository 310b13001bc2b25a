import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Environment, ignoreBusError, pause } from "@tercet/bus";
import { dataDirOf } from "@tercet/bus/server";
import { type Client, connect } from "@tercet/client";
import { InputError, type Service } from "@tercet/contracts";
import {
  adoptRun,
  attach,
  isBusUp,
  joinAsWorkers,
  type LocalBus,
  rememberedConfig,
  type Services,
  startServices,
  warnOfOtherConfig,
} from "@tercet/local-stack";
import { interruption } from "../process/interrupt-signals.ts";
import { warn } from "../terminal/output.ts";
import { readSetup, type Setup } from "./preflight.ts";

export const DETACH_NEEDS_A_STACK =
  "--detach needs a lasting stack. Start one with tercet up, or set NATS_URL.";

const NOTICE_PATIENCE_MS = 5_000;
const LEARNING_PATIENCE_MS = 20_000;

/** A command's connection: to `NATS_URL`, to the stack that is up, or to one that lasts as long as it does. */
export class Session {
  readonly client: Client;
  /** Aborts when the person leaves, or the local bus is lost. */
  readonly signal: AbortSignal;
  readonly #local: LocalBus | undefined;
  #setup: Setup | undefined;
  #services: Services | undefined;
  #canLearn = false;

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

  /** The process's environment, pointed at this session's bus. */
  get env(): Environment {
    return this.#local?.env ?? process.env;
  }

  /** Whether runs stop moving when this command ends. */
  get temporary(): boolean {
    return this.#local !== undefined && !this.#local.peers.some(({ lasting }) => lasting);
  }

  /** Starts the four services for this command's duration, unless a lasting stack has them. */
  async ensureServices(runId: string | undefined, given?: Setup): Promise<void> {
    const local = this.#local;
    if (!local) return;
    if (!this.temporary) return warnOfOtherConfig(local);
    const { client } = this;
    const dataDir = dataDirOf(process.env);
    if (this.#setup) return adoptRun(dataDir, { runId, setup: this.#setup, client });

    const env = envOfRun(local, runId);
    const setup = given ?? readSetup(env);
    await joinAsWorkers(local, setup, { lasting: false });
    await adoptRun(dataDir, { runId, setup, client });
    await this.#start(env);
    this.#setup = setup;
    for (const problem of (await client.fleet()).catalogue?.problems ?? []) warn(problem);
  }

  /** Starts an orchestrator alone, unless another command has one. It needs no tools and no key. */
  async ensureOrchestrator(runId: string | undefined, { keepsSchedules = false } = {}): Promise<void> {
    const local = this.#local;
    if (!local || local.peers.some(({ lasting, fingerprint }) => lasting || fingerprint)) return;
    await local.declare({ lasting: false, fingerprint: "orchestrator" });
    await this.#start(envOfRun(local, runId), { names: ["orchestrator"], lasting: keepsSchedules });
  }

  async #start(
    env: Environment,
    { names, lasting }: { names?: Service[]; lasting?: boolean } = {},
  ): Promise<void> {
    const logFile = join(dataDirOf(process.env), "services.log");
    this.#services = await startServices({ env, names, lasting, logFile, signal: this.signal });
    this.#canLearn = names === undefined;
  }

  async #close(): Promise<void> {
    if (this.#services) await this.#letAftermathFinish().catch(ignoreBusError);
    await this.#services?.stop();
    await this.client.close();
  }

  /** Webhooks and learning follow a run's end. What is left of them is done whenever a stack is next up here. */
  async #letAftermathFinish(): Promise<void> {
    for (const startedAt = Date.now(); !this.signal.aborted; await pause(50)) {
      const { roles, unsent_notices: notices, unlearned_runs } = await this.client.status();
      const waitedMs = Date.now() - startedAt;
      if (this.#canLearn && unlearned_runs > 0 && waitedMs < LEARNING_PATIENCE_MS) continue;
      if (roles.orchestrator.queued + roles.orchestrator.in_hand + notices === 0) return;
      if (waitedMs < NOTICE_PATIENCE_MS) continue;
      if (notices > 0) warn("A webhook has not been reached. It is tried again whenever a stack is up here.");
      return;
    }
  }
}

/** A run goes on with the config file that it began with, unless another is named. */
function envOfRun({ env }: LocalBus, runId: string | undefined): Environment {
  return {
    ...env,
    TERCET_CONFIG: env.TERCET_CONFIG || (runId && rememberedConfig(dataDirOf(process.env), runId)),
  };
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
