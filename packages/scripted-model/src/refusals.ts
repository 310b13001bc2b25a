import { findSchemaFault } from "./output-schema.ts";
import { type Prefix, signatureOf } from "./prefix.ts";
import type { Message, ModelRequest } from "./request.ts";

const MAX_BREAKPOINTS = 4;

/** Why the real API would answer 400 to a request of the right shape, if it would. */
export function findRefusal(request: ModelRequest, prefixes: Prefix[]): string | undefined {
  const { messages, output_config } = request;
  return (
    toolFault(request) ??
    (output_config?.format ? findSchemaFault(output_config.format.schema) : undefined) ??
    pairingFault(messages) ??
    thinkingFault(messages, prefixes) ??
    cacheFault(request)
  );
}

function toolFault({ tools = [] }: ModelRequest): string | undefined {
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return "tools: Tool names must be unique.";
  for (const [index, { input_schema }] of tools.entries()) {
    if (input_schema.type !== "object") return `tools.${index}.input_schema.type: must be "object"`;
    const oddKey = Object.keys(input_schema.properties ?? {}).find((key) => !/^[\w.-]{1,64}$/.test(key));
    if (oddKey) return `tools.${index}.input_schema.properties: the key ${oddKey} is not allowed`;
    const combinator = ["anyOf", "oneOf", "allOf"].find((keyword) => keyword in input_schema);
    if (combinator) return `tools.${index}.input_schema: ${combinator} is not supported at the top level`;
  }
  return undefined;
}

function pairingFault(messages: Message[]): string | undefined {
  const usesIn = (message?: Message) =>
    message?.content.flatMap((block) => (block.type === "tool_use" ? [block.id] : [])) ?? [];
  const allUses = messages.flatMap(usesIn);
  if (new Set(allUses).size < allUses.length) return "messages: tool_use ids must be unique";

  for (const [index, message] of [...messages, undefined].entries()) {
    const asked = usesIn(messages[index - 1]);
    const content = message?.role === "user" ? message.content : [];
    const answered = content.flatMap((block) => (block.type === "tool_result" ? [block.tool_use_id] : []));
    const unanswered = asked.find((id) => !answered.includes(id));
    if (unanswered)
      return `messages.${index - 1}: tool_use ${unanswered} has no tool_result in the next message`;
    if (answered.length > asked.length)
      return `messages.${index}: a tool_result has no tool_use in the message before`;
    if (content.slice(0, answered.length).some(({ type }) => type !== "tool_result")) {
      return `messages.${index}: tool_result blocks must come before any other content`;
    }
  }
  return undefined;
}

function thinkingFault(messages: Message[], prefixes: Prefix[]): string | undefined {
  const edited = messages.findIndex(({ content }, index) =>
    content.some(
      (block) =>
        block.type === "thinking" && block.signature !== signatureOf(prefixes[index], block.thinking),
    ),
  );
  return edited < 0
    ? undefined
    : `messages.${edited}: a thinking block, or something before it, has been modified`;
}

function cacheFault(request: ModelRequest): string | undefined {
  const { system = [], tools = [], messages } = request;
  const markable = [request, ...system, ...tools, ...messages.flatMap(({ content }) => content)];
  const breakpoints = markable.filter((part) => "cache_control" in part && part.cache_control).length;
  return breakpoints > MAX_BREAKPOINTS
    ? `A maximum of ${MAX_BREAKPOINTS} cache_control blocks may be provided.`
    : undefined;
}
