import type { Catalogue, Tool, ToolCall, ToolResult } from "@tercet/contracts";

export type ToolReply = Pick<ToolResult, "ok" | "text" | "structured" | "images" | "files" | "not_made"> & {
  /** The server turned the call away for now. It was not made, and may be sent again after a wait. */
  rate_limit?: { retry_after_ms?: number };
  /** By default, the time that the call was seen to take. */
  duration_ms?: number;
};

export interface CallOptions {
  signal: AbortSignal;
  /** How long a call that keeps reporting progress may go on, if that is longer than its tool's timeout. */
  longestMs: number;
  /** A toolbox that has kept a change waiting asks this right before it sends it, and answers `STOPPED` to a no. */
  maySend?(): Promise<boolean>;
}

export const STOPPED = {
  ok: false,
  text: "The call was not made, because its worker had to stop.",
  answered_by: "service",
  not_made: true,
} as const;

/** The server answered with an error of the protocol in place of a result. The tool may have run. */
export class ErrorReply extends Error {
  override name = "ErrorReply";
}

export interface Toolbox {
  readonly catalogue: Catalogue;
  /** Resolves when every server has been tried once. */
  readonly started: Promise<void>;
  /** The tool of that name, if there is one, once its server is up. Rejects if the server stays down. */
  reach(name: string, signal: AbortSignal): Promise<Tool | undefined>;
  /** Resolves with the tool's reply, good or bad. Rejects when it is unknown whether the tool ran. */
  call(tool: Tool, call: ToolCall, options: CallOptions): Promise<ToolReply>;
}
