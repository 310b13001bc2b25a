import { isJsonObject, type JsonObject } from "@tercet/base";
import type { JournalEntry, Step } from "@tercet/contracts";
import { firstMessageOf, resultText } from "@tercet/run";

export interface ShareGptTurn {
  from: "system" | "human" | "gpt" | "tool";
  value: string;
}

export type Redact = (text: string) => string;

/** Returns the whole conversation, with every tool result in full and without the model's thinking. */
export function conversationIn(
  entries: JournalEntry[],
  step: Step | undefined,
  redact: Redact,
): ShareGptTurn[] {
  // Text is escaped, so that it cannot open or close one of the format's tags.
  const escapeProse = (text: string) =>
    redact(text).replace(/<(?=\/?(tool_call|tool_response|tools)>)/g, "&lt;");
  const formatTagged = (tag: string, value: unknown) =>
    `<${tag}>\n${JSON.stringify(redactJson(value, redact, tag !== "tools")).replaceAll("<", "\\u003c")}\n</${tag}>`;
  const formatToolCall = (name: unknown, args: unknown) =>
    formatTagged("tool_call", { name, arguments: args });
  const formatContentBlock = ({ type, text, name, input }: JsonObject) =>
    type === "tool_use"
      ? [formatToolCall(name, input)]
      : type === "text" && text
        ? [escapeProse(String(text))]
        : [];

  const turns: ShareGptTurn[] = [];
  const addToConversation = (from: ShareGptTurn["from"], ...parts: string[]) => {
    const last = turns.at(-1);
    if (last?.from === from) last.value = [last.value, ...parts].join("\n");
    else if (parts.length > 0) turns.push({ from, value: parts.join("\n") });
  };
  const toolNameByCallId = new Map<string, string>();
  for (const entry of entries) {
    if (entry.type === "prompt") {
      // A second prompt starts a new conversation, after a fault or for the next part of long evidence. Only the last is kept.
      turns.length = 0;
      const tools = entry.tools.map(({ name, description, input_schema }) => ({
        name,
        description,
        parameters: input_schema,
      }));
      addToConversation(
        "system",
        escapeProse(entry.system),
        ...(tools.length > 0 ? [formatTagged("tools", tools)] : []),
      );
      addToConversation("human", escapeProse(firstMessageOf(entry)));
    }
    // If a turn was cut short, its tool calls were never made, so they are left out.
    if (entry.type === "turn")
      addToConversation(
        "gpt",
        ...entry.content
          .filter(({ type }) => type === "text" || entry.stop_reason === "tool_use")
          .flatMap(formatContentBlock),
      );
    if (entry.type === "correction" || entry.type === "warning" || entry.type === "messages")
      addToConversation("human", escapeProse(entry.text));
    if (entry.type === "tool_call") {
      if (step?.call && toolNameByCallId.size === 0) {
        addToConversation("human", escapeProse(step.description));
        addToConversation("gpt", formatToolCall(entry.tool, entry.edited_from ?? entry.arguments));
      }
      toolNameByCallId.set(entry.call_id, entry.tool);
    }
    if (entry.type === "tool_result")
      addToConversation(
        "tool",
        formatTagged("tool_response", {
          tool_call_id: entry.call_id,
          name: toolNameByCallId.get(entry.call_id),
          content: resultText(entry),
        }),
      );
  }
  return turns;
}

/** Redacts each string separately, so that the JSON stays valid. With `hidesSecretKeys`, a value is replaced whole if its key names a secret. */
function redactJson(value: unknown, redact: Redact, hidesSecretKeys: boolean): unknown {
  if (typeof value === "string") return redact(value);
  if (Array.isArray(value)) return value.map((item) => redactJson(item, redact, hidesSecretKeys));
  if (!isJsonObject(value)) return value;
  const fields = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value)) {
    const isSecret = hidesSecretKeys && !redact(`"${key}": "value"`).endsWith('"value"');
    let name = redact(key);
    // Two keys, such as two email addresses, can be redacted to the same text.
    while (fields.has(name)) name = `${name}'`;
    fields.set(name, isSecret ? "[secret]" : redactJson(item, redact, hidesSecretKeys));
  }
  return Object.fromEntries(fields);
}
