import type { MessageCreateParamsBase, MessageParam } from "@anthropic-ai/sdk/resources/messages";
import type { JsonObject } from "@tercet/base";
import type { ModelChoice } from "@tercet/contracts";
import type { Endpoint } from "./endpoint.ts";

/** A request that does not yet depend on its provider. */
export interface ModelRequest extends Pick<MessageCreateParamsBase, "max_tokens" | "messages" | "tools"> {
  choice: ModelChoice;
  system: string;
  answer_schema: JsonObject;
}

const CACHED = { cache_control: { type: "ephemeral" } } as const;

const describeFormat = (schema: JsonObject) => `# The form of your answer

When you give your final answer, write one JSON object that fits the JSON Schema below, in a single \`\`\`json code block, with nothing after it. Write an object that fits the schema, and not the schema itself.

${JSON.stringify(schema)}`;

export function requestBodyOf(
  { choice: { model, effort }, system, answer_schema, messages, tools, max_tokens }: ModelRequest,
  endpoint: Endpoint,
): MessageCreateParamsBase {
  const isNative = endpoint.settings.structured_output === "native";
  const format = isNative ? ({ type: "json_schema", schema: answer_schema } as const) : undefined;
  return {
    model: endpoint.idOf(model),
    max_tokens,
    system: [
      { type: "text", text: isNative ? system : `${system}\n\n${describeFormat(answer_schema)}`, ...CACHED },
    ],
    // Caching the whole conversation costs extra, and pays only when more turns follow.
    messages: tools ? withCacheMarker(messages) : messages,
    tools,
    output_config: effort || format ? { effort, format } : undefined,
  };
}

/** The marker goes on a block, because Bedrock and Vertex may refuse one on the request, through a gateway too. */
function withCacheMarker(messages: MessageParam[]): MessageParam[] {
  const index = messages.findLastIndex(({ role }) => role === "user");
  const content = messages[index]?.content;
  if (!Array.isArray(content)) return messages;
  const last = content.at(-1);
  if (!last || (last.type !== "text" && last.type !== "tool_result")) return messages;
  return messages.with(index, { role: "user", content: [...content.slice(0, -1), { ...last, ...CACHED }] });
}
