import type { Catalogue, QuestionRound, Tool, ToolCall, ToolResult } from "@tercet/contracts";
import type { AskedRound } from "@tercet/run";

export type ToolReply = Pick<
  ToolResult,
  "ok" | "text" | "structured" | "images" | "files" | "not_made" | "note"
> & {
  /** The server rejected the call for now. The call was not made, and may be sent again after a wait. */
  rate_limit?: { retry_after_ms?: number };
  /** The call cannot go on until a person has answered these. A caller that can ask nobody takes the reply as an error. */
  questions?: QuestionRound;
  /** If this is absent, the caller measures the call's duration itself. */
  duration_ms?: number;
};

/** The run that a call is made for. */
export interface CallOrigin {
  run_id: string;
  scope?: string;
}

export interface CallOptions {
  origin?: CallOrigin;
  signal: AbortSignal;
  /** How long a call that keeps reporting progress may go on, if this is longer than the tool's timeout. */
  maxTotalMs: number;
  /**
   * A toolbox that has kept a change waiting calls this right before sending the change. If the answer is
   * false, the toolbox replies with `WORKER_STOPPED_REPLY`.
   */
  waitForClearance?(): Promise<boolean>;
  /** The call has begun already, and goes on with these answers to its questions. */
  answered?: AskedRound;
  /** Lets a call be held open for a person, until its run is stopped. Returns a function that stops watching. */
  watchForStop?(onStop: () => void): () => void;
}

export const WORKER_STOPPED_REPLY = {
  ok: false,
  text: "The call was not made, because its worker had to stop.",
  answered_by: "service",
  not_made: true,
} as const;

/** The server answered with a protocol error instead of a result. The tool may have run. */
export class ErrorReply extends Error {
  override name = "ErrorReply";
}

export interface Toolbox {
  readonly catalogue: Catalogue;
  /** Resolves when every server has been tried once. */
  readonly whenStarted: Promise<void>;
  /**
   * Resolves to the tool of that name, if there is one, once the tool's server is up. Rejects if the server
   * stays down.
   */
  waitForTool(name: string, signal: AbortSignal): Promise<Tool | undefined>;
  /** Resolves with the tool's reply, good or bad. Rejects when it is unknown whether the tool ran. */
  call(tool: Tool, call: ToolCall, options: CallOptions): Promise<ToolReply>;
}
