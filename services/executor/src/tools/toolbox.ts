import type { Catalogue, JsonObject, Tool, ToolResult } from "@tercet/contracts";

export type ToolReply = Pick<ToolResult, "ok" | "text" | "structured">;

export interface Toolbox {
  readonly catalogue: Catalogue;
  /** Resolves with the tool's reply, good or bad. Rejects when it is unknown whether the tool ran. */
  call(tool: Tool, args: JsonObject): Promise<ToolReply>;
}
