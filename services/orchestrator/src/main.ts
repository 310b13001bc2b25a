import { readStatus, removeLateMarkers, Sweeper, subjects } from "@tercet/bus";
import {
  type Chore,
  LOCAL_STACK,
  orchestrationIn,
  type ServiceContext,
  type ServiceDefinition,
} from "@tercet/runtime";
import { Alarms } from "./alarms.ts";
import { handlers } from "./handlers.ts";
import { learn } from "./memory/learning.ts";
import { Memory } from "./memory/recall.ts";
import { Timetable } from "./schedules/timetable.ts";

export type { Input } from "./rules/decide.ts";
export { Runs } from "./runs.ts";
export { Alarms, handlers };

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
      return {
        handlers: {
          ...handlers(context, orchestration, { timetable, memory: new Memory(context) }),
          [subjects.learning("*")]: { handle: (message) => learn(message, context) },
        },
        status: async () => ({
          schedules: [...schedules.values()].map(({ terms }) => terms),
          blueprints: [...orchestration.blueprints.keys()],
        }),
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
