import { Claude } from "@tercet/model";
import type { ServiceDefinition } from "@tercet/runtime";
import { handlers } from "./handler.ts";

export { handlers };

export const service: ServiceDefinition = {
  name: "planner",
  defaultSlots: 16,
  configure: () => async (context) => {
    const model = new Claude();
    return { handlers: handlers(context, model), status: () => model.status() };
  },
};
