import { Peers, readStatus, removeLateMarkers, Sweeper, subjects } from "@tercet/bus";
import {
  type Chore,
  configHashOf,
  LOCAL_STACK,
  type OrchestratorConfig,
  orchestrationIn,
  type ServiceContext,
  type ServiceDefinition,
} from "@tercet/runtime";
import { Alarms } from "./alarms.ts";
import { handlers } from "./handlers.ts";
import { Memory } from "./memory/recall.ts";
import { OtherConfigs } from "./other-configs.ts";
import { Timetable } from "./schedules/timetable.ts";

export type { Input } from "./rules/decide.ts";
export { Runs } from "./runs.ts";
export { Alarms, handlers, OtherConfigs };

const ALARM_INTERVAL_MS = 500;
const TIDY_INTERVAL_MS = 10_000;

export const service: ServiceDefinition = {
  name: "orchestrator",
  defaultSlots: 64,
  configure(config, env) {
    const orchestration = orchestrationIn(config, env);
    return async (context) => {
      context.metrics.observeStatus(() => readStatus(context.bus));
      const alarms = new Alarms(context.bus);
      const { schedules } = orchestration;
      const timetable = new Timetable(context, schedules);
      // A stack that lasts for one command would start work that nobody asked for, and then leave it paused.
      const keepsTime = env[LOCAL_STACK] !== "temporary";
      const peers = new Peers(context, "orchestrator");
      const status = statusOf(orchestration);
      const otherConfigs = new OtherConfigs(context, peers, status.config_hash);
      return {
        handlers: handlers(context, orchestration, { otherConfigs, timetable, memory: new Memory(context) }),
        peers,
        status: async () => status,
        chores: [
          { everyMs: ALARM_INTERVAL_MS, run: () => alarms.ring() },
          ...(keepsTime ? [{ everyMs: ALARM_INTERVAL_MS, run: () => timetable.ring() }] : []),
          sweeping(orchestration.retentionMs, context),
          tidyingMarkers(context),
        ],
      };
    };
  },
};

/** What an orchestrator announces of its config. It holds no address and no secret. */
export function statusOf({ blueprints, prices, schedules, webhooks, retentionMs }: OrchestratorConfig) {
  const hooks = [...webhooks];
  const byName = <T>(entries: Iterable<[string, T]>) => Object.fromEntries(entries);
  return {
    schedules: [...schedules.values()].map(({ terms }) => terms),
    blueprints: [...blueprints.keys()],
    webhooks: byName(hooks.map(([name, { events }]) => [name, events])),
    config_hash: configHashOf(
      byName(blueprints),
      prices,
      byName([...schedules].map(([name, { terms, goal }]) => [name, [terms, goal]])),
      byName(hooks.map(([name, { url, events }]) => [name, [url, events]])),
      retentionMs,
    ),
  };
}

function sweeping(retentionMs: number, { bus, log, signal }: ServiceContext): Chore {
  const sweeper = new Sweeper(bus);
  return {
    everyMs: Math.min(Math.max(retentionMs / 10, 500), 600_000),
    async run() {
      const removed = await sweeper.sweep(bus.clock.now() - retentionMs, signal);
      if (removed > 0) log.info({ removed }, "removed runs that were past their retention");
    },
  };
}

function tidyingMarkers({ bus }: ServiceContext): Chore {
  let cursor: number | undefined;
  return {
    everyMs: TIDY_INTERVAL_MS,
    async run() {
      cursor = await removeLateMarkers(
        bus,
        cursor ?? (await bus.stateOf(subjects.request("*", "*"))).last_sequence,
      );
    },
  };
}
