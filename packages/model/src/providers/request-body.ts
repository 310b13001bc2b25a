import type {
  ContentBlockParam,
  MessageCreateParamsBase,
  MessageParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { JsonObject } from "@tercet/base";
import type { ModelChoice } from "@tercet/contracts";
import type { Endpoint } from "./endpoint.ts";

/** A request that does not yet depend on its provider. */
export interface ModelRequest extends Pick<MessageCreateParamsBase, "max_tokens" | "messages" | "tools"> {
  choice: ModelChoice;
  system: string;
  /** The first block of the first message is the same for many runs. */
  has_preamble?: boolean;
  answer_schema: JsonObject;
}

const CACHED = { cache_control: { type: "ephemeral" } } as const;

const describeFormat = (schema: JsonObject) => `# The form of your answer

When you give your final answer, write one JSON object that fits the JSON Schema below, in a single \`\`\`json code block, with nothing after it. Write an object that fits the schema, and not the schema itself.

${JSON.stringify(schema)}`;

/**
 * A request may have four cache markers. They go on blocks, because Bedrock and Vertex may refuse one on the request,
 * through a gateway too.
 *
 * - With tools: after the tools, after all that other runs share, and at the ends of the last two requests.
 * - Without: after the system prompt and after the preamble. Caching the rest would cost extra, and no turn follows.
 */
export function requestBodyOf(
  {
    choice: { model, effort },
    system,
    has_preamble,
    answer_schema,
    messages,
    tools,
    max_tokens,
  }: ModelRequest,
  endpoint: Endpoint,
): MessageCreateParamsBase {
  const isNative = endpoint.settings.structured_output === "native";
  const format = isNative ? ({ type: "json_schema", schema: answer_schema } as const) : undefined;
  const text = isNative ? system : `${system}\n\n${describeFormat(answer_schema)}`;
  const marked = has_preamble ? withMarker(messages, { message: 0, block: 0 }) : messages;
  return {
    model: endpoint.idOf(model),
    max_tokens,
    system: [{ type: "text", text, ...(!(tools && has_preamble) && CACHED) }],
    messages: tools ? withConversationMarkers(marked) : marked,
    tools: tools?.map((tool, index) => (index === tools.length - 1 ? { ...tool, ...CACHED } : tool)),
    output_config: effort || format ? { effort, format } : undefined,
  };
}

/**
 * A marker finds an earlier entry only within 20 blocks, which one turn of ten calls can exceed. So the end of the
 * request before is marked again.
 */
function withConversationMarkers(messages: MessageParam[]): MessageParam[] {
  return messages
    .flatMap(({ role }, index) => (role === "user" ? [index] : []))
    .slice(-2)
    .reduce((marked, message) => withMarker(marked, { message, block: -1 }), messages);
}

function withMarker(messages: MessageParam[], place: { message: number; block: number }): MessageParam[] {
  const content = messages[place.message]?.content;
  if (!Array.isArray(content)) return messages;
  const block = content.at(place.block);
  if (!block || (block.type !== "text" && block.type !== "tool_result")) return messages;
  const blocks: ContentBlockParam[] = content;
  return messages.with(place.message, {
    role: "user",
    content: blocks.with(place.block, { ...block, ...CACHED }),
  });
}
