import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Environment, InputError, sleep } from "@tercet/base";
import { ignoreBusError } from "@tercet/bus";
import { type Client, connect } from "@tercet/client";
import { busOf } from "@tercet/client/internal";
import { dataDirOf } from "@tercet/config";
import type { Service } from "@tercet/contracts";
import {
  attachToLocalBus,
  type LocalBus,
  probeLocalBus,
  type RunningServices,
  readConfigPathOfRun,
  registerOrchestrator,
  registerWorkers,
  removeNotesOfGoneRuns,
  type StackConfig,
  startServices,
  storeToolSettingsOfRun,
  warnOfOtherConfig,
  withRetentionOfFolder,
} from "@tercet/local-stack";
import { watchForInterrupt } from "../process/interrupt-signals.ts";
import { printer, printWarning } from "../terminal/output.ts";
import { readStackConfig } from "./preflight.ts";

export const DETACH_NEEDS_A_STACK =
  "--detach needs a lasting stack. Start one with tercet up, or set NATS_URL.";

const MAX_WEBHOOK_WAIT_MS = 5_000;
const MAX_LEARNING_WAIT_MS = 20_000;

/**
 * A command's connection to a bus. The bus is the one at `NATS_URL`, or that of the local stack that is up,
 * or else a local bus that runs only as long as the command does.
 */
export class Session {
  readonly client: Client;
  /** This signal aborts when the person interrupts the command, or the local bus is lost. */
  readonly signal: AbortSignal;
  readonly #localBus: LocalBus | undefined;
  #stackConfig: StackConfig | undefined;
  #services: RunningServices | undefined;
  #canLearn = false;

  private constructor(client: Client, localBus: LocalBus | undefined, signal: AbortSignal) {
    this.client = client;
    this.#localBus = localBus;
    this.signal = signal;
  }

  static async use<T>(action: (session: Session) => Promise<T>): Promise<T> {
    const stopController = watchForInterrupt();
    const localBus = process.env.NATS_URL
      ? undefined
      : await attachToLocalBus(dataDirOf(process.env), { stopController, printer });
    let session: Session | undefined;
    try {
      session = new Session(
        await connect({ env: localBus?.env ?? process.env }),
        localBus,
        stopController.signal,
      );
      return await action(session);
    } finally {
      if (session) await session.#close();
      await localBus?.detach();
    }
  }

  /** The process's environment, pointed at this session's bus. */
  get env(): Environment {
    return this.#localBus?.env ?? process.env;
  }

  /** Whether runs stop moving when this command ends. */
  get isTemporary(): boolean {
    return this.#localBus !== undefined && !this.#localBus.peers.some(({ lasting }) => lasting);
  }

  /** A submitter's key may send goals and commands, but cannot read or follow a run. */
  get isSubmitOnly(): boolean {
    return Boolean(busOf(this.client).isSubmitOnly);
  }

  /** Starts the four services for this command's duration, unless a lasting stack has them. */
  async ensureServices(runId: string | undefined, knownStackConfig?: StackConfig): Promise<void> {
    const localBus = this.#localBus;
    if (!localBus) return;
    if (!this.isTemporary) return warnOfOtherConfig(localBus, printer);
    const { client } = this;
    const dataDir = dataDirOf(process.env);
    if (this.#stackConfig)
      return storeToolSettingsOfRun(dataDir, { runId, stackConfig: this.#stackConfig, client, printer });

    const env = knownStackConfig ? localBus.env : loadEnvForRun(localBus, runId);
    const stackConfig = knownStackConfig ?? readStackConfig(env);
    await registerWorkers(localBus, stackConfig, { lasting: false });
    await storeToolSettingsOfRun(dataDir, { runId, stackConfig, client, printer });
    for (const warning of stackConfig.tools.warnings) printWarning(warning);
    await this.#startServices(env);
    this.#stackConfig = stackConfig;
    for (const problem of (await client.fleet()).catalogue?.problems ?? []) printWarning(problem);
  }

  /**
   * Starts only an orchestrator, unless another command runs one. An orchestrator needs no tools and no model
   * credentials.
   */
  async ensureOrchestrator(runId: string | undefined, { lasting = false } = {}): Promise<void> {
    const localBus = this.#localBus;
    if (!localBus || localBus.peers.some(({ lasting, fingerprint }) => lasting || fingerprint)) return;
    const env = loadEnvForRun(localBus, runId);
    await registerOrchestrator(localBus, env);
    await this.#startServices(env, { names: ["orchestrator"], lasting });
  }

  async #startServices(
    env: Environment,
    { names, lasting }: { names?: Service[]; lasting?: boolean } = {},
  ): Promise<void> {
    const dataDir = dataDirOf(process.env);
    this.#services = await startServices({
      env: withRetentionOfFolder(dataDir, env),
      names,
      lasting,
      logFile: join(dataDir, "services.log"),
      signal: this.signal,
      printer,
    });
    this.#canLearn = names === undefined;
  }

  async #close(): Promise<void> {
    if (this.#services) await this.#waitForWebhooksAndLearning().catch(ignoreBusError);
    await this.#services?.stop();
    if (this.#services && !this.signal.aborted)
      await removeNotesOfGoneRuns(dataDirOf(process.env), this.client).catch(ignoreBusError);
    await this.client.close();
  }

  /**
   * Webhooks are sent and lessons are learned after a run has ended, so the services get a little time for
   * both. Whatever is left is done when a stack is next up in this folder.
   */
  async #waitForWebhooksAndLearning(): Promise<void> {
    for (const startedAt = Date.now(); !this.signal.aborted; await sleep(50)) {
      const { roles, unsent_notices: notices, unlearned_runs } = await this.client.status();
      const waitedMs = Date.now() - startedAt;
      if (this.#canLearn && unlearned_runs > 0 && waitedMs < MAX_LEARNING_WAIT_MS) continue;
      if (roles.orchestrator.queued + roles.orchestrator.in_hand + notices === 0) return;
      if (waitedMs < MAX_WEBHOOK_WAIT_MS) continue;
      if (notices > 0)
        printWarning("A webhook has not been reached. It is tried again whenever a stack is up here.");
      return;
    }
  }
}

/** A run goes on with the config file that it began with, unless the user names another file. */
function loadEnvForRun({ env }: LocalBus, runId: string | undefined): Environment {
  return {
    ...env,
    TERCET_CONFIG: env.TERCET_CONFIG || (runId && readConfigPathOfRun(dataDirOf(process.env), runId)),
  };
}

/** Whether a command would have to start a stack of its own, as far as can be told without starting one. */
export async function probeNeedsOwnStack(env: Environment): Promise<boolean> {
  return !env.NATS_URL && !(await probeLocalBus(dataDirOf(env)));
}

/**
 * Returns true if there is neither `NATS_URL` nor a data folder. Commands that only read ask this first, so
 * that they do not create a data folder wherever they are typed.
 */
export function probeNothingHasRun(env: Environment): boolean {
  return !env.NATS_URL && !existsSync(dataDirOf(env));
}

export function refuseIfNothingHasRun(env: Environment): void {
  if (probeNothingHasRun(env))
    throw new InputError("There are no runs: NATS_URL is not set, and nothing has run in this folder.");
}

export function withSessionForRun<T>(runId: string, action: (session: Session) => Promise<T>): Promise<T> {
  if (!probeNothingHasRun(process.env)) return Session.use(action);
  throw new InputError(`There is no run ${runId}: NATS_URL is not set, and nothing has run in this folder.`);
}
