import { blueprintsIn, type ServiceDefinition } from "@tercet/runtime";
import { handlers } from "./handlers.ts";

export const service: ServiceDefinition = {
  name: "orchestrator",
  defaultSlots: 64,
  configure(config) {
    const blueprints = blueprintsIn(config);
    return async (context) => ({ queues: handlers(context, blueprints) });
  },
};
