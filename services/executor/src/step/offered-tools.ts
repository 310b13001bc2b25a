import { isJsonObject } from "@tercet/base";
import {
  CALL_FOUND_TOOL,
  FIND_TOOLS_TOOL,
  type Prompt,
  type Step,
  type Tool,
  type ToolDefinition,
  type ToolUse,
} from "@tercet/contracts";
import { isToolListed, isWorkspaceTool } from "@tercet/run";

// A conversation's list of tools can never change, because thinking blocks are signed over it. So a tool that is found
// later is called through one that is there from the start. That needs nothing of a provider but ordinary tools.

export const CALL_FOUND_DEFINITION: ToolDefinition = {
  name: CALL_FOUND_TOOL,
  description: `Calls a tool that ${FIND_TOOLS_TOOL} has shown you. The call is checked and recorded under that tool's own name, like any other.`,
  input_schema: {
    type: "object",
    properties: {
      tool: { type: "string", description: "The tool's exact name." },
      arguments: { type: "object", description: "Its arguments, which must fit its input_schema." },
    },
    required: ["tool", "arguments"],
  },
};

export const CALL_FOUND_PROBLEM = `${CALL_FOUND_TOOL} takes "tool", which is another tool's name, and "arguments", which is an object`;

/** Of the tools that a step may call, those whose definitions its model is given from the start. */
export function toolsToOffer(tools: Tool[], step: Step): Tool[] {
  const { tools: patterns, writes = [], criteria } = step;
  if (!patterns) return tools;
  const namedElsewhere = new Set([
    ...writes,
    ...criteria.flatMap((criterion) => (criterion.type === "tool_called" ? [criterion.expected] : [])),
  ]);
  return tools.filter(
    ({ name }) => isWorkspaceTool(name) || namedElsewhere.has(name) || isToolListed(name, patterns),
  );
}

/** The call that a well-formed use of `CALL_FOUND_TOOL` stands for. */
export function findCallInside(use: ToolUse, { tools }: Prompt): ToolUse | undefined {
  if (use.tool !== CALL_FOUND_TOOL || !tools.some(({ name }) => name === CALL_FOUND_TOOL)) return undefined;
  const { tool, arguments: args, ...others } = use.arguments;
  return typeof tool === "string" && isJsonObject(args) && Object.keys(others).length === 0
    ? { call_id: use.call_id, tool, arguments: args }
    : undefined;
}
