import { configHashOf, loadProviders } from "@tercet/config";
import { Claude } from "@tercet/model";
import type { ServiceDefinition } from "@tercet/runtime";
import { createHandlers } from "./handler.ts";

export { createHandlers };

export const service: ServiceDefinition = {
  name: "planner",
  defaultSlots: 16,
  configure(config, env) {
    const model = new Claude(loadProviders(config, env));
    const config_hash = configHashOf(config.sections.providers);
    return async (context) => ({
      handlers: createHandlers(context, model),
      status: async () => ({ ...(await model.status()), config_hash }),
    });
  },
};
