import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { Json } from "@tercet/contracts";
import type { ToolReply } from "./toolbox.ts";

const MAX_RESULT_BYTES = 8 * 1024 * 1024;

export function replyFrom({ content, structuredContent, isError }: CallToolResult): ToolReply {
  const json = structuredContent === undefined ? undefined : JSON.stringify(structuredContent);
  const text = content.map(textOf).join("\n") || (json ?? "");
  // The official servers word it so when the tool has run and only its result was at fault.
  if (isError && /^(MCP error -\d+: )?Output validation error/.test(text)) throw new Error(text);
  const fits = (kept: string) => Buffer.byteLength(kept) <= MAX_RESULT_BYTES;
  const structured: Json | undefined = json !== undefined && fits(json) ? JSON.parse(json) : undefined;
  return { ok: !isError, text: fits(text) ? text : cut(text), structured };
}

function cut(text: string): string {
  const bytes = Buffer.from(text);
  const kept = new TextDecoder().decode(bytes.subarray(0, MAX_RESULT_BYTES), { stream: true });
  return `${kept}\n[Cut at the limit of 8 MiB. The whole result had ${bytes.length} bytes.]`;
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource":
      return "text" in block.resource
        ? block.resource.text
        : `[binary resource ${block.resource.uri}, left out]`;
    case "resource_link":
      return `[link to ${block.name}: ${block.uri}]`;
    default:
      return `[${block.type} of type ${block.mimeType}, left out]`;
  }
}
