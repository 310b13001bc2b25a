import { type Catalogue, MAX_TOOL_NAME_LENGTH } from "@tercet/contracts";
import { availableTools, isToolAvailable, type ToolAccess } from "@tercet/run";
import type { Toolbox } from "./toolbox.ts";

/**
 * Narrows a toolbox to the tools that one step may use, with the approvals that its blueprint adds. To the
 * step, no other tool exists.
 */
export function toolboxForStep(toolbox: Toolbox, offer: ToolAccess): Toolbox {
  return {
    whenStarted: toolbox.whenStarted,
    get catalogue(): Catalogue {
      const { catalogue } = toolbox;
      return { ...catalogue, tools: availableTools(catalogue.tools, offer) };
    },
    async waitForTool(name, signal) {
      // A model can ask for a name of any length, and the blueprint's globs must never be run on a long text.
      if (name.length > MAX_TOOL_NAME_LENGTH) return undefined;
      const tool = isToolAvailable(name, offer) ? await toolbox.waitForTool(name, signal) : undefined;
      return tool && availableTools([tool], offer)[0];
    },
    call: (...args) => toolbox.call(...args),
  };
}
