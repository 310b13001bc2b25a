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
  /** Breaks the response, as a provider's faults do. With `silence` and `pings` it stays open and never ends. */
  interrupt?: "overloaded" | "end" | "reset" | "silence" | "pings";
  /** How many events come before the break. By default, all of the content. */
  interrupt_after?: number;
  /** How long the thinking block stays open, with only pings. */
  thinking_ms?: number;
  /** Reported in place of the request's own count. */
  input_tokens?: number;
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
