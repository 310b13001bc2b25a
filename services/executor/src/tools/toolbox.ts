import type { Catalogue, Tool, ToolCall, ToolResult } from "@tercet/contracts";

export type ToolReply = Pick<ToolResult, "ok" | "text" | "structured" | "images" | "files"> & {
  /** By default, the time that the call was seen to take. */
  duration_ms?: number;
};

export interface CallOptions {
  signal: AbortSignal;
  /** How long a call that keeps reporting progress may go on, if that is longer than its tool's timeout. */
  longestMs: number;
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
