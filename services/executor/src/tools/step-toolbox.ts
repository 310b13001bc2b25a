import { type Catalogue, isOnOffer, MAX_TOOL_NAME_LENGTH, type Offer, toolsOnOffer } from "@tercet/contracts";
import type { Toolbox } from "./toolbox.ts";

/**
 * Narrows a toolbox to the tools that one step may use, with the approvals that its blueprint adds. To the
 * step, no other tool exists.
 */
export function toolboxForStep(toolbox: Toolbox, offer: Offer): Toolbox {
  return {
    whenStarted: toolbox.whenStarted,
    get catalogue(): Catalogue {
      const { catalogue } = toolbox;
      return { ...catalogue, tools: toolsOnOffer(catalogue.tools, offer) };
    },
    async waitForTool(name, signal) {
      // A model can ask for a name of any length, and the blueprint's globs must never be run on a long text.
      if (name.length > MAX_TOOL_NAME_LENGTH) return undefined;
      const tool = isOnOffer(name, offer) ? await toolbox.waitForTool(name, signal) : undefined;
      return tool && toolsOnOffer([tool], offer)[0];
    },
    call: (...args) => toolbox.call(...args),
  };
}
