import type { Tool } from "@anthropic-ai/sdk/resources/messages";
import type { JournalEntry, Prompt, ToolDefinition } from "@tercet/contracts";
import { FIRST_OUTPUT_TOKENS } from "../providers/model-limits.ts";
import type { ModelRequest } from "../providers/request-body.ts";
import { messagesFrom } from "./transcript.ts";

/**
 * Builds a conversation's next request from its journal alone. Each request begins with the previous request,
 * unless a compaction came between them. Both the prompt cache and the signatures on thinking blocks depend
 * on that.
 */
export function requestFrom(prompt: Prompt, entries: readonly JournalEntry[]): ModelRequest {
  const { model: choice, system, answer_schema, tools } = prompt;
  const raisedLimits = entries.flatMap((entry) => (entry.type === "turn" && entry.raised_max_tokens) || []);
  return {
    choice,
    max_tokens: raisedLimits.at(-1) ?? choice.max_output_tokens ?? FIRST_OUTPUT_TOKENS,
    system,
    has_preamble: Boolean(prompt.preamble),
    answer_schema,
    messages: messagesFrom(prompt, entries),
    tools: tools.length > 0 ? tools.map(asTool) : undefined,
  };
}

function asTool(tool: ToolDefinition): Tool {
  return {
    name: tool.name,
    description: tool.description.toWellFormed(),
    input_schema: { ...tool.input_schema, type: "object" },
  };
}
