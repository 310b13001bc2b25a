import { Peers, readStatus } from "@tercet/bus";
import {
  configHashOf,
  LOCAL_STACK_VARIABLE,
  loadOrchestratorConfig,
  type OrchestratorConfig,
  readFolderRetentionMs,
} from "@tercet/config";
import type { ServiceDefinition } from "@tercet/runtime";
import { DueTimeWatcher } from "./due-times/due-time-watcher.ts";
import { createHandlers, serveHandovers } from "./handlers.ts";
import { MemoryReader } from "./memory/recall.ts";
import { OtherConfigs } from "./messages/other-configs.ts";
import { Dispatcher } from "./queueing/dispatcher.ts";
import { RunGate } from "./queueing/run-gate.ts";
import { upkeepJobs } from "./retention/upkeep.ts";
import { Runs } from "./runs/runs.ts";
import { ScheduleWatcher } from "./schedules/schedule-watcher.ts";
import { TriggerIntake } from "./triggers/intake.ts";

export type { Input } from "./rules/decide.ts";
export { termsIn } from "./rules/terms.ts";
export { createHandlers, Dispatcher, DueTimeWatcher, OtherConfigs, RunGate, Runs, serveHandovers };

const TICK_CHECK_INTERVAL_MS = 500;

export const service: ServiceDefinition = {
  name: "orchestrator",
  defaultSlots: 64,
  configure(config, env) {
    const orchestratorConfig = loadOrchestratorConfig(config, env);
    return async (context) => {
      context.metrics.observeStatus(() => readStatus(context.bus));
      const dueTimeWatcher = new DueTimeWatcher(context.bus);
      const { schedules, triggers } = orchestratorConfig;
      const scheduleWatcher = new ScheduleWatcher(context, schedules);
      // A stack that lasts for one command would start work that nobody asked for, and then leave it paused.
      const isLasting = env[LOCAL_STACK_VARIABLE] !== "temporary";
      const intakes = isLasting ? [...triggers].map((entry) => new TriggerIntake(entry, context, env)) : [];
      const probeHasCopied = async (name: string, timeMs: number) =>
        (await intakes.find((intake) => intake.name === name)?.probeHasCopied(timeMs)) ?? true;
      const peers = new Peers(context, "orchestrator");
      const status = presenceOf(orchestratorConfig);
      const otherConfigs = new OtherConfigs(context, peers, status.config_hash);
      const gate = new RunGate(context.bus, orchestratorConfig.scopeLimits);
      const runs = new Runs(context, {
        webhooks: orchestratorConfig.webhooks,
        otherConfigs,
        gate,
        issuer: context.worker,
      });
      const dispatcher = new Dispatcher(gate, runs, context);
      const handlers = createHandlers(context, orchestratorConfig, {
        runs,
        otherConfigs,
        scheduleWatcher,
        memory: new MemoryReader(context),
        triggers: isLasting
          ? { byName: triggers, sinceMs: context.bus.clock.now(), probeHasCopied }
          : undefined,
      });
      return {
        handlers,
        peers,
        status: async () => ({
          ...status,
          triggers: Object.fromEntries(intakes.map(({ name, problem }) => [name, { problem }])),
        }),
        periodicJobs: [
          { everyMs: TICK_CHECK_INTERVAL_MS, run: () => serveHandovers(handlers, context) },
          { everyMs: TICK_CHECK_INTERVAL_MS, run: () => dispatcher.serve() },
          { everyMs: TICK_CHECK_INTERVAL_MS, run: () => dueTimeWatcher.sendDueTicks() },
          ...(isLasting
            ? [{ everyMs: TICK_CHECK_INTERVAL_MS, run: () => scheduleWatcher.sendDueTicks() }]
            : []),
          ...intakes.map((intake) => ({ everyMs: TICK_CHECK_INTERVAL_MS, run: () => intake.consume() })),
          ...upkeepJobs({
            ...context,
            runs,
            otherConfigs,
            retentionMs: orchestratorConfig.retentionMs,
            readLeastRetentionMs: () => readFolderRetentionMs(env),
          }),
        ],
      };
    };
  },
};

/** What an orchestrator announces of its config. It holds no address and no secret. */
function presenceOf({
  blueprints,
  hasOwnDefault,
  prices,
  schedules,
  triggers,
  webhooks,
  retentionMs,
  scopeLimits,
  access,
}: OrchestratorConfig) {
  const hooks = [...webhooks];
  const byName = <T>(entries: Iterable<[string, T]>) => Object.fromEntries(entries);
  return {
    schedules: [...schedules.values()].map(({ settings }) => settings),
    blueprints: [...blueprints.keys()],
    blueprint_inputs: byName([...blueprints].flatMap(([name, { input }]) => (input ? [[name, input]] : []))),
    has_own_default: hasOwnDefault,
    access: access.size > 0 ? byName(access) : undefined,
    webhooks: byName(hooks.map(([name, { events }]) => [name, events])),
    config_hash: configHashOf(
      byName(blueprints),
      prices,
      byName([...schedules].map(([name, { settings, goal }]) => [name, [settings, goal]])),
      byName(hooks.map(([name, { url, events }]) => [name, [url, events]])),
      retentionMs,
      // With none of these, the hash is the one that earlier releases give the same config.
      ...(triggers.size > 0 ? [byName(triggers)] : []),
      ...(scopeLimits.length + access.size > 0 ? [scopeLimits, byName(access)] : []),
    ),
  };
}
