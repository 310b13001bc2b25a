import { isJsonObject, type JournalEntry, type JsonObject, resultText, type Step } from "@tercet/contracts";

export interface Turn {
  from: "system" | "human" | "gpt" | "tool";
  value: string;
}

export type Redact = (text: string) => string;

/** The whole conversation, with every result in full and without the model's thinking. */
export function conversationIn(entries: JournalEntry[], step: Step | undefined, redact: Redact): Turn[] {
  // No text can open or close one of the format's tags.
  const prose = (text: string) => redact(text).replace(/<(?=\/?(tool_call|tool_response|tools)>)/g, "&lt;");
  const tagged = (tag: string, value: unknown) =>
    `<${tag}>\n${JSON.stringify(redacted(value, redact, tag !== "tools")).replaceAll("<", "\\u003c")}\n</${tag}>`;
  const toolCall = (name: unknown, args: unknown) => tagged("tool_call", { name, arguments: args });
  const partsOf = ({ type, text, name, input }: JsonObject) =>
    type === "tool_use" ? [toolCall(name, input)] : type === "text" && text ? [prose(String(text))] : [];

  const turns: Turn[] = [];
  const say = (from: Turn["from"], ...parts: string[]) => {
    const last = turns.at(-1);
    if (last?.from === from) last.value = [last.value, ...parts].join("\n");
    else if (parts.length > 0) turns.push({ from, value: parts.join("\n") });
  };
  const names = new Map<string, string>();
  for (const entry of entries) {
    if (entry.type === "prompt") {
      // A role that began again after a fault left its first conversation behind.
      turns.length = 0;
      const tools = entry.tools.map(({ name, description, input_schema }) => ({
        name,
        description,
        parameters: input_schema,
      }));
      say("system", prose(entry.system), ...(tools.length > 0 ? [tagged("tools", tools)] : []));
      say("human", prose(entry.text));
    }
    // The calls of a turn that was cut short were never made.
    if (entry.type === "turn")
      say(
        "gpt",
        ...entry.content
          .filter(({ type }) => type === "text" || entry.stop_reason === "tool_use")
          .flatMap(partsOf),
      );
    if (entry.type === "correction" || entry.type === "warning") say("human", prose(entry.text));
    if (entry.type === "tool_call") {
      if (step?.call && names.size === 0) {
        say("human", prose(step.description));
        say("gpt", toolCall(entry.tool, entry.edited_from ?? entry.arguments));
      }
      names.set(entry.call_id, entry.tool);
    }
    if (entry.type === "tool_result")
      say(
        "tool",
        tagged("tool_response", {
          tool_call_id: entry.call_id,
          name: names.get(entry.call_id),
          content: resultText(entry),
        }),
      );
  }
  return turns;
}

/** String by string, so that the JSON stays valid. With `byKey`, a value goes whole if its key says that it is secret. */
function redacted(value: unknown, redact: Redact, byKey: boolean): unknown {
  if (typeof value === "string") return redact(value);
  if (Array.isArray(value)) return value.map((item) => redacted(item, redact, byKey));
  if (!isJsonObject(value)) return value;
  const fields = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value)) {
    const isSecret = byKey && !redact(`"${key}": "value"`).endsWith('"value"');
    let name = redact(key);
    // Two addresses have one stand-in.
    while (fields.has(name)) name = `${name}'`;
    fields.set(name, isSecret ? "[secret]" : redacted(item, redact, byKey));
  }
  return Object.fromEntries(fields);
}
