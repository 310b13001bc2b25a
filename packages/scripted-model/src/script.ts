import type { ModelRequest } from "./api/request-schema.ts";

export interface ScriptedCall {
  /** By default each call gets a new id. Set this to imitate a gateway that uses an id twice. */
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
  /** How many events are sent before the interruption. By default, all of the content is sent. */
  interrupt_after?: number;
  /** How long the thinking block stays open, with only pings. */
  thinking_ms?: number;
  /** If this is set, it is reported instead of the request's own token count. */
  input_tokens?: number;
}

/** An HTTP error in the API's format. */
export interface ErrorReply {
  status: number;
  message?: string;
  error_code?: string;
  retry_after_s?: number;
  /** More headers, such as `x-should-retry` or `request-id`. */
  headers?: Record<string, string>;
}

export type Reply = TurnReply | ErrorReply;

/** Decides the model's reply to a request. The signal aborts if the client hangs up. */
export type Script = (request: ModelRequest, signal: AbortSignal) => Reply | Promise<Reply>;
