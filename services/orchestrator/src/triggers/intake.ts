import { isUtf8 } from "node:buffer";
import { type Environment, sha256, sleep } from "@tercet/base";
import {
  consumeQueue,
  ignoreBusError,
  type QueueSource,
  type StoredMessage,
  sendJson,
  subjects,
  topologyFrom,
  UserStream,
} from "@tercet/bus";
import type { Trigger } from "@tercet/config";
import type { TriggerEvent } from "@tercet/contracts";
import type { ServiceContext } from "@tercet/runtime";

const SLOTS = 16;
/** Slower than for Tercet's own queues, because each refused login is a line in the log of the user's server. */
const RETRY_MS = 1_000;
/** Several events are copied at once, so one may be in the queue before an earlier one. */
const COPYING_MS = 2_000;

/**
 * Copies one trigger's events from the user's stream into Tercet's own queue. From there on an event is like any other
 * message: it can wait, be left for another config, become a dead letter and be sent again, whatever the user's stream
 * keeps. A copy that is made twice does no harm, since the run knows its events.
 */
export class TriggerIntake {
  readonly name: string;
  /** Why the stream cannot be read. It does not make the orchestrator unready, because its other work goes on. */
  problem: string | undefined;
  readonly #trigger: Trigger;
  readonly #context: ServiceContext;
  readonly #stream: UserStream;
  #latestCopiedMs = 0;

  constructor([name, trigger]: [string, Trigger], context: ServiceContext, env: Environment) {
    this.name = name;
    this.#trigger = trigger;
    this.#context = context;
    this.#stream = new UserStream(
      { ...trigger, name },
      { env, topology: topologyFrom(env), clock: context.bus.clock },
    );
  }

  /** Resolves when the service is asked to stop. */
  async consume(): Promise<void> {
    const { bus, log, signal } = this.#context;
    const stream = this.#stream;
    const onPulled = () => this.#setProblem(undefined);
    const source: QueueSource = {
      prepare: () => (this.problem ? sleep(RETRY_MS, signal).then(() => stream.prepare()) : stream.prepare()),
      async *pull(queue, count, pullSignal) {
        yield* stream.pull(queue, count, pullSignal);
        onPulled();
      },
    };
    await consumeQueue(bus, {
      service: "orchestrator",
      queue: this.#trigger.stream,
      source,
      slots: SLOTS,
      signal,
      handle: (message) => this.#copy(message),
      warn: (text) => log.warn(text),
      // A consumer that exists may still be denied to this identity, so only a whole pull shows that all is well.
      onHealth: (problem) => problem !== undefined && this.#setProblem(problem),
    }).finally(() => stream.close());
  }

  /** A busy stream always has events that wait, so there the time of those that are copied must tell. */
  async probeHasCopied(timeMs: number): Promise<boolean> {
    if (this.#latestCopiedMs > timeMs + COPYING_MS) return true;
    return (await this.#stream.countUnhandled().catch(ignoreBusError)) === 0;
  }

  async #copy({ subject, body, headers, sequence, stored_at_ms }: StoredMessage): Promise<void> {
    const encoding = isUtf8(body) ? "utf8" : "base64";
    const event: TriggerEvent = {
      subject,
      body: Buffer.from(body).toString(encoding),
      encoding,
      headers,
      sequence,
      stored_at: new Date(stored_at_ms).toISOString(),
    };
    const queue = subjects.triggerEvent("signal" in this.#trigger ? "signal" : "goal", this.name);
    const id = sha256(`${this.name} ${this.#trigger.stream} ${sequence} ${stored_at_ms}`);
    // The sweeper removes the blob of a large event after the retention, as it does for any run that has no log.
    await sendJson(this.#context.bus, queue, event, { owner: `auto-event-${id}`, id });
    this.#latestCopiedMs = Math.max(this.#latestCopiedMs, stored_at_ms);
  }

  #setProblem(problem: string | undefined): void {
    if (problem === this.problem) return;
    this.problem = problem;
    const { log } = this.#context;
    if (problem) log.warn(`The trigger ${this.name} cannot read its events, and is trying again: ${problem}`);
    else log.info(`The trigger ${this.name} is reading its events.`);
  }
}
