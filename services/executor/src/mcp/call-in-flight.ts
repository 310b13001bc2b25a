import {
  type Client,
  type ElicitResult,
  ProtocolError,
  SdkError,
  SdkErrorCode,
} from "@modelcontextprotocol/client";
import { forwardAbort, LONGEST_TIMER_MS, messageOf, sleep } from "@tercet/base";
import type { Elicitation } from "@tercet/contracts";
import { isSameElicitation } from "@tercet/run";
import { questionRouterOf } from "./elicitation.ts";
import type { QuestionRouter, RoutedCall } from "./question-router.ts";
import { type AskingServer, elicitationFrom } from "./read-elicitation.ts";
import { neverReachedTool, RateLimitError } from "./refusals.ts";

/** A call keeps its turn this long after it asks, so that questions which it asks together all reach it. */
const QUESTIONS_TOGETHER_MS = 100;
/** How long a server has to end a call whose question has failed, before the call is cancelled. */
const RELEASED_CALL_MS = 10_000;

type ToolParams = Parameters<Client["callTool"]>[0];
type ToolDefinition = NonNullable<Parameters<Client["callTool"]>[1]>["toolDefinition"];

export type CallEvent =
  | { type: "result"; result: Awaited<ReturnType<Client["callTool"]>> }
  | { type: "error"; error: unknown }
  | { type: "question"; elicitation: Elicitation };

export interface CallTimeLimits {
  signal: AbortSignal;
  timeout: number;
  maxTotalMs: number;
}

interface WaitingQuestion {
  elicitation: Elicitation;
  resolve(answer: ElicitResult): void;
  reject(error: Error): void;
}

/**
 * One `tools/call` request, which stays open while a person answers what its server asks. The SDK's timeout cannot be
 * paused, so this class keeps the time itself, and only while it waits for the server.
 */
export class CallInFlight implements RoutedCall {
  readonly tool: string;
  readonly client: Client;
  /** The server has asked something, so the tool has begun to run. */
  hasAsked = false;
  /** Why a question that was, or may have been, this call's was not put to a person. */
  refusal: { reason: string; mayBeAskedAgain: boolean; isLikelyAsker?: boolean } | undefined;
  readonly #server: AskingServer;
  readonly #router: QuestionRouter;
  readonly #abort = new AbortController();
  readonly #questions = new Set<WaitingQuestion>();
  #parkedQuestion: WaitingQuestion | undefined;
  #hasOwnQuestion = false;
  #ending: CallEvent | undefined;
  #releaseReason: string | undefined;
  #onEvent = () => {};
  #onProgress = () => {};

  constructor(tool: string, client: Client, server: AskingServer) {
    this.tool = tool;
    this.client = client;
    this.#server = server;
    this.#router = questionRouterOf(client);
  }

  get isWaitingForPerson(): boolean {
    return this.#parkedQuestion !== undefined && this.#questions.has(this.#parkedQuestion);
  }

  /** Runs `isCleared` once it is this call's turn, and gives the turn up if the answer is false. */
  async waitToGoAhead(signal: AbortSignal, isCleared = async () => true): Promise<boolean> {
    // Only the older protocols have requests from the server.
    if (this.client.getProtocolEra() !== "modern")
      await this.#router.takeTurn(this, signal).catch(() => undefined);
    let mayGoAhead = false;
    try {
      mayGoAhead = await isCleared();
      if (mayGoAhead) signal.throwIfAborted();
      return mayGoAhead;
    } finally {
      if (!mayGoAhead || signal.aborted) this.#router.endTurn(this);
    }
  }

  /** Gives the turn up, and returns true, if the connection was given up while this call waited to be sent. */
  withdrawIfConnectionLost(): boolean {
    if (this.#router.isRetired) this.#router.endTurn(this);
    return this.#router.isRetired;
  }

  send(params: ToolParams, toolDefinition: ToolDefinition): void {
    const options = {
      signal: this.#abort.signal,
      timeout: LONGEST_TIMER_MS,
      onprogress: () => this.#onProgress(),
      allowInputRequired: true,
      toolDefinition,
    };
    const hasOwnStream =
      this.client.getProtocolEra() !== "modern" && this.client.transport?.hasPerRequestStream === true;
    this.#router
      .send(this, hasOwnStream, () => this.client.callTool(params, options))
      .then(
        (result) => this.#end({ type: "result", result }),
        (error: unknown) => this.#end({ type: "error", error }),
      );
  }

  /** Resolves when the call ends, or has a question for a person. */
  async waitForEvent({ signal, timeout, maxTotalMs }: CallTimeLimits): Promise<CallEvent> {
    const timeOut = (message: string) =>
      this.#abort.abort(new SdkError(SdkErrorCode.RequestTimeout, message));
    const timer = setTimeout(() => timeOut("Request timed out"), Math.min(timeout, LONGEST_TIMER_MS));
    const lastResetAtMs = performance.now() + Math.max(timeout, maxTotalMs);
    this.#onProgress = () =>
      performance.now() < lastResetAtMs ? timer.refresh() : timeOut("Maximum total timeout exceeded");
    const unlink = forwardAbort(signal, this.#abort);
    try {
      for (;;) {
        if (this.#questions.size > 0) await sleep(QUESTIONS_TOGETHER_MS);
        if (this.#ending) return this.#ending;
        const [question] = this.#questions;
        if (question) {
          this.#parkedQuestion = question;
          return { type: "question", elicitation: question.elicitation };
        }
        await new Promise<void>((resolve) => (this.#onEvent = resolve));
      }
    } finally {
      clearTimeout(timer);
      this.#onProgress = () => {};
      unlink();
      this.#router.endTurn(this);
    }
  }

  /** Returns false if the server no longer waits for an answer to this question. */
  giveAnswer(elicitation: Elicitation, answer: ElicitResult): boolean {
    const question = [...this.#questions].find((waiting) =>
      isSameElicitation(waiting.elicitation, elicitation),
    );
    this.#parkedQuestion = undefined;
    if (!question) return false;
    this.#questions.delete(question);
    question.resolve(answer);
    return true;
  }

  /**
   * Fails the call's questions, now and later, which lets the server end the call. An error is used and not `cancel`,
   * because a tool may take `cancel` as leave to go on without the answer.
   */
  release(reason: string): void {
    this.#releaseReason = reason;
    this.#rejectQuestions(reason);
    setTimeout(() => this.#abort.abort(new Error(reason)), RELEASED_CALL_MS).unref();
  }

  async ask(params: unknown, withdrawn: AbortSignal): Promise<ElicitResult> {
    this.hasAsked = true;
    this.#hasOwnQuestion = true;
    if (this.#ending || this.#releaseReason) throw new Error(this.#releaseReason ?? "The call has ended.");
    let elicitation: Elicitation;
    try {
      elicitation = elicitationFrom(params, this.#server);
    } catch (error) {
      this.refusal = { reason: messageOf(error), mayBeAskedAgain: false };
      throw error;
    }
    withdrawn.throwIfAborted();
    return new Promise((resolve, reject) => {
      const question = { elicitation, resolve, reject };
      this.#questions.add(question);
      withdrawn.addEventListener("abort", () => {
        this.#questions.delete(question);
        reject(new Error("The server withdrew its question."));
      });
      this.#onEvent();
    });
  }

  onRefusedQuestion(reason: string, { isLikelyAsker }: { isLikelyAsker: boolean }): void {
    this.hasAsked = true;
    this.refusal = {
      reason,
      mayBeAskedAgain: true,
      isLikelyAsker: isLikelyAsker || this.refusal?.isLikelyAsker,
    };
  }

  #end(ending: Exclude<CallEvent, { type: "question" }>): void {
    this.#ending = ending;
    const isSettled =
      ending.type === "result" ||
      ending.error instanceof ProtocolError ||
      ending.error instanceof RateLimitError ||
      neverReachedTool(ending.error);
    const isAsker = this.#hasOwnQuestion || this.refusal?.isLikelyAsker;
    if (ending.type === "result" && !ending.result.isError && !isAsker)
      this.#router.noteSuccessWithoutQuestion(this);
    this.#router.remove(this, { mayStillRun: !isSettled });
    this.#rejectQuestions("The call has ended.");
    this.#onEvent();
  }

  #rejectQuestions(reason: string): void {
    for (const question of this.#questions) question.reject(new Error(reason));
    this.#questions.clear();
  }
}
