import { ignoreBusError, pause } from "@tercet/bus";
import type { ToolCall } from "@tercet/contracts";
import type { ExecutorContext } from "../context.ts";

/** How old a pass may be when its call is sent. It doubles with each new pass, so that a slow bus still lets calls through. */
const FRESH_MS = 250;
const STOP_RETRY_MS = 200;

/**
 * Keeps a worker that has been replaced, or whose run has been stopped, from sending a call. An append to the journal
 * fails for a replaced worker. It comes before the look for a stop, so either this worker sees the stop or the
 * orchestrator sees the call.
 */
export class Fence {
  readonly #runId: string;
  readonly #context: ExecutorContext;
  #appendedAtMs = 0;
  #freshMs = FRESH_MS;
  #isPassed = false;

  constructor(runId: string, context: ExecutorContext) {
    this.#runId = runId;
    this.#context = context;
  }

  async record(call: ToolCall): Promise<void> {
    this.#appendedAtMs = Date.now();
    await this.#context.journal.append(call);
  }

  /**
   * To be asked as the last thing before sending. A worker that has been frozen or kept waiting since its append
   * passes the fence again. It waits out an outage, since giving up would leave in doubt a write that was never made.
   */
  readonly maySend = async (): Promise<boolean> => {
    const { stops, journal, deadline } = this.#context;
    while (!deadline.aborted) {
      if (Math.abs(Date.now() - this.#appendedAtMs) > this.#freshMs) {
        this.#freshMs = Math.min(2 * this.#freshMs, 16 * FRESH_MS);
        this.#appendedAtMs = Date.now();
        this.#isPassed = false;
        await journal.append();
      } else if (this.#isPassed) return true;
      const isStopped = await stops.check(this.#runId).catch(ignoreBusError);
      if (isStopped) return false;
      this.#isPassed = isStopped === false;
      if (!this.#isPassed) await pause(STOP_RETRY_MS, deadline);
    }
    return false;
  };
}
