import type { JournalEntry, Prompt, ToolDefinition } from "@tercet/contracts";

/** The text of a conversation's first message, as a person reads it. */
export const firstMessageOf = ({ preamble, text }: Prompt) => (preamble ? `${preamble}\n\n${text}` : text);

/** The tools of an attempt's prompt, and those that were defined later. */
export function toolDefinitionsIn(entries: readonly JournalEntry[]): ToolDefinition[] {
  return entries.flatMap((entry) =>
    entry.type === "prompt" || entry.type === "tool_definitions" ? entry.tools : [],
  );
}
