import { Claude } from "@tercet/model";
import type { ServiceDefinition } from "@tercet/runtime";
import { createHandlers } from "./handler.ts";

export { createHandlers };

export const service: ServiceDefinition = {
  name: "planner",
  defaultSlots: 16,
  configure: () => async (context) => {
    const model = new Claude();
    return { handlers: createHandlers(context, model), status: () => model.status() };
  },
};
