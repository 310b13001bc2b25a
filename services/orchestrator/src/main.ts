import { Sweeper } from "@tercet/bus";
import {
  blueprintsIn,
  type Chore,
  retentionIn,
  type ServiceContext,
  type ServiceDefinition,
} from "@tercet/runtime";
import { handlers } from "./handlers.ts";

export { handlers };

export const service: ServiceDefinition = {
  name: "orchestrator",
  defaultSlots: 64,
  configure(config) {
    const blueprints = blueprintsIn(config);
    const retentionMs = retentionIn(config);
    return async (context) => ({
      handlers: handlers(context, blueprints),
      chores: [sweeping(retentionMs, context)],
    });
  },
};

function sweeping(retentionMs: number, { bus, log, signal }: ServiceContext): Chore {
  const sweeper = new Sweeper(bus);
  return {
    everyMs: Math.min(Math.max(retentionMs / 10, 500), 600_000),
    async run() {
      const removed = await sweeper.sweep(Date.now() - retentionMs, signal);
      if (removed > 0) log.info({ removed }, "removed runs that were past their retention");
    },
  };
}
