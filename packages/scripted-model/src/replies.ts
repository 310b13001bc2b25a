import type { ModelRequest } from "./request.ts";

export interface ScriptedCall {
  /** By default, a new one. Some gateways use an id twice. */
  id?: string;
  tool: string;
  arguments: Record<string, unknown>;
}

/** One turn of the model. */
export interface TurnReply {
  /** Sent as JSON text: the structured answer. */
  answer?: unknown;
  text?: string;
  calls?: ScriptedCall[];
  /** By default `tool_use` if there are calls, and otherwise `end_turn`. */
  stop_reason?: string;
  /** Breaks the response after its first events, as a provider's faults do. */
  interrupt?: "overloaded" | "end" | "reset";
}

/** An HTTP error in the API's format. */
export interface ErrorReply {
  status: number;
  message?: string;
  error_code?: string;
  retry_after_s?: number;
}

export type Reply = TurnReply | ErrorReply;

/** Plays the model. The signal aborts if the client hangs up. */
export type Script = (request: ModelRequest, signal: AbortSignal) => Reply | Promise<Reply>;
