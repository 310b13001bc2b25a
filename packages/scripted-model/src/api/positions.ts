import { createHash } from "node:crypto";
import { withoutMarkers } from "./prefix.ts";
import type { Block, CacheMarker, ModelRequest } from "./request-schema.ts";
import { tokensInBlock, tokensInFormat, tokensInJson } from "./tokens.ts";

/** The end of one tool or content block, where a cache entry may be. */
export interface Position {
  /** Of everything up to here, and of the settings that the cache depends on. */
  hash: string;
  /** Of everything up to here. */
  tokens: number;
  marker: CacheMarker | undefined;
}

/** A request's positions, in the order in which the API reads it: tools, system, messages. */
export function positionsOf(request: ModelRequest): Position[] {
  const { model, output_config, thinking, tool_choice, tools = [], system = [], messages } = request;
  const runningHash = createHash("sha256");
  const positions: Position[] = [];
  let tokens = 0;
  const dependOn = (value: unknown) => runningHash.update(JSON.stringify(value, withoutMarkers));
  const add = (part: object, partTokens: number, marker: CacheMarker | null | undefined) => {
    tokens += partTokens;
    positions.push({ hash: dependOn(part).copy().digest("hex"), tokens, marker: marker ?? undefined });
  };

  // How much a change of effort or thinking invalidates depends on the model. Here it is everything.
  dependOn([model, output_config?.format, output_config?.effort, thinking]);
  for (const tool of tools) add(tool, tokensInJson(tool), tool.cache_control);
  tokens += tokensInFormat(request);
  for (const block of system) add(block, tokensInBlock(block), block.cache_control);
  dependOn([tool_choice, messages.some(({ content }) => content.some(hasImage))]);
  for (const { role, content } of messages) {
    dependOn(role);
    for (const block of content)
      add(block, tokensInBlock(block), block.type === "thinking" ? undefined : block.cache_control);
  }
  const last = positions.at(-1);
  if (last) last.marker ??= request.cache_control ?? undefined;
  return positions;
}

const hasImage = (block: Block): boolean =>
  block.type === "image" ||
  (block.type === "tool_result" && Array.isArray(block.content) && block.content.some(hasImage));
