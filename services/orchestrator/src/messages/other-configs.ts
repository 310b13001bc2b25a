import { LeaveForPeerError, type Peers, type QueuedMessage } from "@tercet/bus";
import type { ServiceContext } from "@tercet/runtime";
import { HandlingNotes } from "./handling-notes.ts";

/** Stands for an orchestrator of an earlier release, which announces no hash and never leaves a message for a peer. */
const NO_HASH = "none";

/** What an orchestrator does about the copies that run beside it with another config, as they do while one is rolled out. */
export class OtherConfigs {
  readonly #context: Pick<ServiceContext, "bus" | "worker">;
  readonly #peers: Peers;
  readonly #ownHash: string;

  constructor(context: Pick<ServiceContext, "bus" | "worker">, peers: Peers, ownHash: string) {
    this.#context = context;
    this.#peers = peers;
    this.#ownHash = ownHash;
  }

  /**
   * For a message that this config cannot take. Throws, so that it is handed back, unless every other config that is
   * running has declined it too. The caller then refuses it.
   */
  async leaveForPeerUnlessAllDeclined(message: QueuedMessage, problem: string): Promise<void> {
    const hashes = (await this.#peers.list()).map(({ config_hash = NO_HASH }) => config_hash);
    const others = hashes.filter((hash) => hash !== this.#ownHash);
    if (others.length === 0) return;
    const { bus, worker } = this.#context;
    const notes = new HandlingNotes(bus, message, "declined");
    const declined = await notes.readNames();
    if (others.every((hash) => declined.includes(hash))) return;
    if (!declined.includes(this.#ownHash)) await notes.add(this.#ownHash, { worker });
    throw new LeaveForPeerError(problem, message);
  }

  /** Whether no orchestrator that is up has this config, and a name that sorts before this one's. */
  async probeIsFirstOfItsConfig(): Promise<boolean> {
    return !(await this.#peers.list()).some(
      ({ config_hash, worker }) => config_hash === this.#ownHash && worker < this.#context.worker,
    );
  }

  /** The name and events of each webhook that another orchestrator has. A name may come more than once. */
  async listWebhooks(): Promise<[name: string, events: string[]][]> {
    return (await this.#peers.list()).flatMap(({ webhooks = {} }) => Object.entries(webhooks));
  }
}
