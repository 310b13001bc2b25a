import { findSchemaFault } from "./output-schema.ts";
import { type Prefix, signatureOf } from "./prefix.ts";
import type { Message, ModelRequest } from "./request-schema.ts";

const MAX_BREAKPOINTS = 4;

/**
 * Returns the reason if the real API would answer 400 to this request, although the request has the right
 * shape.
 */
export function findRefusal(request: ModelRequest, prefixes: Prefix[]): string | undefined {
  const { messages, output_config } = request;
  return (
    findToolFault(request) ??
    (output_config?.format ? findSchemaFault(output_config.format.schema) : undefined) ??
    findPairingFault(messages) ??
    findThinkingFault(messages, prefixes) ??
    findCacheFault(request)
  );
}

function findToolFault({ tools = [] }: ModelRequest): string | undefined {
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return "tools: Tool names must be unique.";
  for (const [index, { input_schema }] of tools.entries()) {
    if (input_schema.type !== "object") return `tools.${index}.input_schema.type: must be "object"`;
    const invalidKey = Object.keys(input_schema.properties ?? {}).find((key) => !/^[\w.-]{1,64}$/.test(key));
    if (invalidKey) return `tools.${index}.input_schema.properties: the key ${invalidKey} is not allowed`;
    const combinator = ["anyOf", "oneOf", "allOf"].find((keyword) => keyword in input_schema);
    if (combinator) return `tools.${index}.input_schema: ${combinator} is not supported at the top level`;
  }
  return undefined;
}

function findPairingFault(messages: Message[]): string | undefined {
  const usesIn = (message?: Message) =>
    message?.content.flatMap((block) => (block.type === "tool_use" ? [block.id] : [])) ?? [];
  const allUses = messages.flatMap(usesIn);
  if (new Set(allUses).size < allUses.length) return "messages: tool_use ids must be unique";

  for (const [index, message] of [...messages, undefined].entries()) {
    const callIds = usesIn(messages[index - 1]);
    const content = message?.role === "user" ? message.content : [];
    const resultIds = content.flatMap((block) => (block.type === "tool_result" ? [block.tool_use_id] : []));
    const unanswered = callIds.find((id) => !resultIds.includes(id));
    if (unanswered)
      return `messages.${index - 1}: tool_use ${unanswered} has no tool_result in the next message`;
    if (resultIds.length > callIds.length)
      return `messages.${index}: a tool_result has no tool_use in the message before`;
    if (content.slice(0, resultIds.length).some(({ type }) => type !== "tool_result")) {
      return `messages.${index}: tool_result blocks must come before any other content`;
    }
  }
  return undefined;
}

function findThinkingFault(messages: Message[], prefixes: Prefix[]): string | undefined {
  const editedIndex = messages.findIndex(({ content }, index) =>
    content.some(
      (block) =>
        block.type === "thinking" && block.signature !== signatureOf(prefixes[index], block.thinking),
    ),
  );
  return editedIndex < 0
    ? undefined
    : `messages.${editedIndex}: a thinking block, or something before it, has been modified`;
}

function findCacheFault(request: ModelRequest): string | undefined {
  const { system = [], tools = [], messages } = request;
  const markable = [request, ...system, ...tools, ...messages.flatMap(({ content }) => content)];
  const breakpoints = markable.filter((part) => "cache_control" in part && part.cache_control).length;
  return breakpoints > MAX_BREAKPOINTS
    ? `A maximum of ${MAX_BREAKPOINTS} cache_control blocks may be provided.`
    : undefined;
}
