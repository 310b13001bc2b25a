import type { Tool } from "@anthropic-ai/sdk/resources/messages";
import type { JournalEntry, Prompt, ToolDefinition } from "@tercet/contracts";
import type { ModelRequest } from "../api/claude.ts";
import { messagesFrom } from "./transcript.ts";

const MAX_OUTPUT_TOKENS = 32_000;

/**
 * Builds a conversation's next request from its journal alone. Each request begins with the previous request,
 * unless a compaction came between them. Both the prompt cache and the signatures on thinking blocks depend
 * on that.
 */
export function requestFrom(prompt: Prompt, entries: readonly JournalEntry[]): ModelRequest {
  const hasTools = prompt.tools.length > 0;
  return {
    model: prompt.model.model,
    max_tokens: MAX_OUTPUT_TOKENS,
    system: [{ type: "text", text: prompt.system, cache_control: { type: "ephemeral" } }],
    messages: messagesFrom(prompt, entries),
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
