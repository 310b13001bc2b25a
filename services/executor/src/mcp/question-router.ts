import { AsyncLocalStorage } from "node:async_hooks";
import type { ElicitResult } from "@modelcontextprotocol/client";
import { sleep } from "@tercet/base";

/** How long a tool's first call has to show that the tool asks, before more calls of the tool join it. */
const FIRST_CALL_LEAD_MS = 300;
/** A question waits this long for the other calls that may have asked it to end. */
const WAIT_FOR_OTHER_CALLS_MS = 20_000;
/** A server may go on with a call that Tercet has given up, and ask about it. */
const ABANDONED_CALL_MS = 60_000;

const UNKNOWN_ASKER =
  "Tercet cannot tell which of several calls this question belongs to, so it has shown the question to nobody.";

/** A call that is open on a connection, as the router sees it. */
export interface RoutedCall {
  readonly tool: string;
  /** The call's question is with a person, and the server has not withdrawn it. */
  readonly isWaitingForPerson: boolean;
  ask(params: unknown, withdrawn: AbortSignal): Promise<ElicitResult>;
  /** A question that may have been this call's was refused. It is likely to have been, if every running call has one. */
  onRefusedQuestion(reason: string, likelihood: { isLikelyAsker: boolean }): void;
}

/** Streamable HTTP reads each call's replies from a stream of its own, in the context that sent the call. */
const streamOwner = new AsyncLocalStorage<RoutedCall>();

/**
 * Finds the call that an `elicitation/create` request belongs to. The request does not name its call, and the calls of
 * many runs share one connection. Unless the request came on a call's own stream, it goes to a call only if no other
 * call can have asked it. To keep that the usual case, the calls of tools that are known to ask take turns.
 */
export class QuestionRouter {
  readonly #open = new Set<RoutedCall>();
  readonly #abandoned = new Set<RoutedCall>();
  /** The tools that have ever asked. */
  readonly #askingTools = new Set<string>();
  /** The tools that have asked, or may have, and have not succeeded without asking since. */
  readonly #expectedToAsk = new Set<string>();
  /** By tool, until when its calls run one at a time. */
  readonly #leadEndsAtMs = new Map<string, number>();
  readonly #unroutedQuestions = new Set<{ isRefused: boolean }>();
  readonly #listeners = new Set<() => void>();
  /** The calls that have been let go ahead, and have not yet ended or been parked. */
  readonly #running = new Set<RoutedCall>();
  /** The connection has been given up, so no more calls should be sent on it. */
  isRetired = false;

  /** Resolves when the call may be sent, or its answer given. The caller must later call `endTurn` or `remove`. */
  async takeTurn(call: RoutedCall, signal: AbortSignal): Promise<void> {
    const leadEndsAtMs = this.#leadEndsAtMs.get(call.tool) ?? performance.now() + FIRST_CALL_LEAD_MS;
    this.#leadEndsAtMs.set(call.tool, leadEndsAtMs);
    const isFirstCallRunning = () =>
      performance.now() < leadEndsAtMs &&
      [...this.#running].some((other) => other !== call && other.tool === call.tool);
    while (isFirstCallRunning() && !signal.aborted)
      await this.#waitForChange(leadEndsAtMs - performance.now(), signal);
    // A question is refused while any call is abandoned. Those abandoned later are not waited for, or the wait might
    // never end.
    const abandoned = new Set(this.#expectedToAsk.has(call.tool) ? this.#abandoned : []);
    const mustWait = () =>
      this.#asks(call) &&
      [...this.#running, ...this.#abandoned].some(
        (other) => other !== call && (this.#asks(other) || abandoned.has(other)),
      );
    while (mustWait() && !this.isRetired && !signal.aborted)
      await this.#waitForChange(ABANDONED_CALL_MS, signal);
    signal.throwIfAborted();
    this.#running.add(call);
  }

  endTurn(call: RoutedCall): void {
    this.#running.delete(call);
    this.#announceChange();
  }

  send<Result>(call: RoutedCall, hasOwnStream: boolean, send: () => Promise<Result>): Promise<Result> {
    this.#open.add(call);
    return hasOwnStream ? streamOwner.run(call, send) : send();
  }

  remove(call: RoutedCall, { mayStillRun }: { mayStillRun: boolean }): void {
    if (this.#open.delete(call) && mayStillRun) {
      this.#abandoned.add(call);
      setTimeout(() => {
        this.#abandoned.delete(call);
        this.#announceChange();
      }, ABANDONED_CALL_MS).unref();
    }
    this.endTurn(call);
  }

  /** A call has succeeded, and no question was found, or is likely, to be its own. */
  noteSuccessWithoutQuestion({ tool }: RoutedCall): void {
    this.#expectedToAsk.delete(tool);
  }

  retire(): void {
    this.isRetired = true;
    this.#announceChange();
  }

  async whenNoCallIsOpen(): Promise<void> {
    while (this.#open.size > 0) await this.#waitForChange(ABANDONED_CALL_MS);
  }

  /** Runs requests that no person is asked about, so that their questions are not taken for those of a call. */
  async withQuestionsRefused<Result>(reason: string, sendRequests: () => Promise<Result>): Promise<Result> {
    const standIn = {
      tool: "",
      isWaitingForPerson: false,
      ask: () => Promise.reject(new Error(reason)),
      onRefusedQuestion() {},
    };
    return this.send(standIn, false, sendRequests).finally(() =>
      this.remove(standIn, { mayStillRun: false }),
    );
  }

  async ask(params: unknown, withdrawn: AbortSignal): Promise<ElicitResult> {
    const call = streamOwner.getStore() ?? (await this.#findAsker(withdrawn));
    return call.ask(params, withdrawn);
  }

  async #findAsker(withdrawn: AbortSignal): Promise<RoutedCall> {
    const suspects = [...this.#open, ...this.#abandoned];
    const gone = new Set(this.#abandoned);
    const parked = new Set(suspects.filter((call) => call.isWaitingForPerson));
    const giveUpAtMs = performance.now() + WAIT_FOR_OTHER_CALLS_MS;
    const question = { isRefused: false };
    this.#unroutedQuestions.add(question);
    try {
      for (;;) {
        withdrawn.throwIfAborted();
        if (question.isRefused) throw new Error(UNKNOWN_ASKER);
        for (const call of suspects) if (this.#abandoned.has(call)) gone.add(call);
        const remaining = suspects.filter((call) => this.#open.has(call) || gone.has(call));
        const active = remaining.filter((call) => !parked.has(call));
        // A call that waits for an answer is not taken to ask more, if a tool that is known to ask is running.
        const [asker, ...others] = active.some((call) => this.#asks(call)) ? active : remaining;
        if (!asker) throw new Error("No call is open that this question could belong to.");
        if (others.length === 0 && !gone.has(asker)) {
          this.#askingTools.add(asker.tool);
          this.#expectedToAsk.add(asker.tool);
          return asker;
        }
        const isLikelyAsker = this.#unroutedQuestions.size >= active.length;
        const isDeadlocked = gone.size > 0 || isLikelyAsker;
        if (isDeadlocked || performance.now() >= giveUpAtMs) {
          for (const call of active.filter((open) => !gone.has(open))) {
            if (isDeadlocked) this.#expectedToAsk.add(call.tool);
            call.onRefusedQuestion(UNKNOWN_ASKER, { isLikelyAsker });
          }
          // The refusal will end some call, which would make the others look like the askers of these questions.
          for (const unrouted of this.#unroutedQuestions) unrouted.isRefused = true;
          this.#announceChange();
          throw new Error(UNKNOWN_ASKER);
        }
        await this.#waitForChange(giveUpAtMs - performance.now(), withdrawn);
      }
    } finally {
      this.#unroutedQuestions.delete(question);
    }
  }

  #asks({ tool }: RoutedCall): boolean {
    return this.#askingTools.has(tool) || this.#expectedToAsk.has(tool);
  }

  async #waitForChange(limitMs: number, signal?: AbortSignal): Promise<void> {
    const changed = new AbortController();
    const wake = () => changed.abort();
    this.#listeners.add(wake);
    signal?.addEventListener("abort", wake);
    await sleep(limitMs, changed.signal);
    signal?.removeEventListener("abort", wake);
    this.#listeners.delete(wake);
  }

  #announceChange(): void {
    for (const wake of this.#listeners) wake();
  }
}
