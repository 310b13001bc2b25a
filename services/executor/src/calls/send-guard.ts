import { sleep } from "@tercet/base";
import { ignoreBusError } from "@tercet/bus";
import type { AnswerToServer, ToolCall } from "@tercet/contracts";
import type { ExecutorContext } from "../context.ts";

/**
 * How long the guard's checks stay valid before the call is sent. The time doubles whenever the checks have
 * to be repeated, so that calls still get through on a slow bus.
 */
const FIRST_CHECK_LIFETIME_MS = 250;
const STOP_RETRY_MS = 200;

/**
 * Keeps a worker from sending a call if the worker has been replaced, or its run has been stopped or told
 * something. The guard
 * makes two checks. It appends to the journal, which fails for a replaced worker, and then it looks for a
 * stop. Because of that order, either this worker sees the stop or the orchestrator sees the call.
 */
export class SendGuard {
  /** The call was refused clearance because of a message that the planner has yet to read. */
  isHeldForMessage = false;
  readonly #context: ExecutorContext;
  #appendedAtMs = 0;
  #checkLifetimeMs = FIRST_CHECK_LIFETIME_MS;
  #hasPassedStopCheck = false;

  constructor(context: ExecutorContext) {
    this.#context = context;
  }

  /** Journals what is about to be sent: a call, or the answer with which a call goes on. */
  async journalBeforeSending(entry: ToolCall | AnswerToServer): Promise<void> {
    this.#appendedAtMs = Date.now();
    await this.#context.journal.append(entry);
  }

  /**
   * Resolves to whether the call may be sent, and must be the last thing awaited before sending. If the
   * worker has been frozen or kept waiting since its append, both checks are repeated. An outage of the bus
   * is waited out, because giving up would leave a write in doubt that was never made.
   */
  readonly waitForClearance = async (): Promise<boolean> => {
    const { probeStops, journal, giveUpSignal } = this.#context;
    while (!giveUpSignal.aborted) {
      if (Math.abs(Date.now() - this.#appendedAtMs) > this.#checkLifetimeMs) {
        this.#checkLifetimeMs = Math.min(2 * this.#checkLifetimeMs, 16 * FIRST_CHECK_LIFETIME_MS);
        this.#appendedAtMs = Date.now();
        this.#hasPassedStopCheck = false;
        await journal.append();
      } else if (this.#hasPassedStopCheck) return true;
      const markers = await probeStops().catch(ignoreBusError);
      if (markers?.isStopped) return false;
      this.isHeldForMessage = markers !== undefined && this.#context.isHeldBy(markers.messageIds);
      if (this.isHeldForMessage) return false;
      this.#hasPassedStopCheck = markers !== undefined;
      if (!this.#hasPassedStopCheck) await sleep(STOP_RETRY_MS, giveUpSignal);
    }
    return false;
  };
}
