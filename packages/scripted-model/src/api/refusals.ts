import { findSchemaFault } from "./output-schema.ts";
import { signatureOf } from "./prefix.ts";
import type { Message, ModelRequest } from "./request-schema.ts";

const MAX_BREAKPOINTS = 4;

/**
 * Returns the reason if the real API would answer 400 to this request, although the request has the right
 * shape.
 */
export function findRefusal(request: ModelRequest, prefixes: string[]): string | undefined {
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

function findThinkingFault(messages: Message[], prefixes: string[]): string | undefined {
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
  const markable = [...tools, ...system, ...messages.flatMap(({ content }) => content), request];
  const lifetimes = markable.flatMap((part) =>
    "cache_control" in part && part.cache_control ? [part.cache_control.ttl ?? "5m"] : [],
  );
  if (lifetimes.length > MAX_BREAKPOINTS)
    return `A maximum of ${MAX_BREAKPOINTS} cache_control blocks may be provided.`;
  return lifetimes.some((ttl, index) => ttl === "1h" && lifetimes[index - 1] === "5m")
    ? "A cache_control block with ttl 1h must not come after one with ttl 5m."
    : undefined;
}
