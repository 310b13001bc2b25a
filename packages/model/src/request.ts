import type { ContentBlockParam, MessageParam, Tool } from "@anthropic-ai/sdk/resources/messages";
import {
  type JournalEntry,
  type JsonObject,
  type Prompt,
  resultText,
  type ToolDefinition,
  type Turn,
} from "@tercet/contracts";
import type { ModelRequest } from "./claude.ts";

const MAX_OUTPUT_TOKENS = 32_000;

/**
 * The next request of a conversation, from its journal alone. Each request begins with the one before,
 * which is what the prompt cache and the signatures on thinking blocks both need.
 */
export function requestFrom(prompt: Prompt, entries: readonly JournalEntry[]): ModelRequest {
  const hasTools = prompt.tools.length > 0;
  return {
    model: prompt.model.model,
    max_tokens: MAX_OUTPUT_TOKENS,
    system: [{ type: "text", text: prompt.system, cache_control: { type: "ephemeral" } }],
    messages: messagesFrom(entries),
    output_config: {
      effort: prompt.model.effort,
      format: { type: "json_schema", schema: prompt.answer_schema },
    },
    // Caching the whole conversation costs extra, and pays only when more turns follow.
    ...(hasTools && { tools: prompt.tools.map(asTool), cache_control: { type: "ephemeral" } }),
  };
}

function asTool(tool: ToolDefinition): Tool {
  return {
    name: tool.name,
    description: tool.description.toWellFormed(),
    input_schema: { ...tool.input_schema, type: "object" },
  };
}

function messagesFrom(entries: readonly JournalEntry[]): MessageParam[] {
  const messages: { role: "user" | "assistant"; content: ContentBlockParam[] }[] = [];
  for (const entry of entries) {
    const content = blocksOf(entry);
    const role = entry.type === "turn" ? "assistant" : "user";
    const last = messages.at(-1);
    // A turn's results must share one message. Turns stay apart, as their thinking blocks were signed.
    if (role === "user" && last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  }
  return messages;
}

function blocksOf(entry: JournalEntry): ContentBlockParam[] {
  switch (entry.type) {
    case "prompt":
    case "correction":
      return [{ type: "text", text: entry.text.toWellFormed() }];
    case "turn":
      return replayable(entry);
    case "tool_result": {
      // The API refuses half a surrogate pair, which a tool leaves when it cuts text.
      const text = resultText(entry).toWellFormed();
      const content = text.trim() === "" ? "(no content)" : text;
      return [{ type: "tool_result", tool_use_id: entry.call_id, content, is_error: !entry.ok }];
    }
    default:
      return [];
  }
}

/** A turn that was cut off or discarded stays in the journal, and out of the conversation. */
function replayable({ stop_reason, content }: Turn): ContentBlockParam[] {
  const blocks = content.filter((block) => block.type !== "text" || String(block.text).trim() !== "");
  const has = (type: string) => blocks.some((block) => block.type === type);
  const whole =
    stop_reason === "tool_use"
      ? has("tool_use")
      : !has("tool_use") && (stop_reason === "pause_turn" || (stop_reason === "end_turn" && has("text")));
  return whole ? blocks.filter(isBlock) : [];
}

function isBlock(block: JsonObject): block is JsonObject & ContentBlockParam {
  return typeof block.type === "string";
}
