import { type Catalogue, isOnOffer, MAX_TOOL_NAME_LENGTH, type Offer, toolsOnOffer } from "@tercet/contracts";
import type { Toolbox } from "./toolbox.ts";

/** The tools that one step may use, gated as its blueprint says. Any other does not exist for it. */
export function offering(toolbox: Toolbox, offer: Offer): Toolbox {
  return {
    started: toolbox.started,
    get catalogue(): Catalogue {
      const { catalogue } = toolbox;
      return { ...catalogue, tools: toolsOnOffer(catalogue.tools, offer) };
    },
    async reach(name, signal) {
      // A model can ask for any name, and the blueprint's globs are never run on a long text.
      if (name.length > MAX_TOOL_NAME_LENGTH) return undefined;
      const tool = isOnOffer(name, offer) ? await toolbox.reach(name, signal) : undefined;
      return tool && toolsOnOffer([tool], offer)[0];
    },
    call: (...args) => toolbox.call(...args),
  };
}
