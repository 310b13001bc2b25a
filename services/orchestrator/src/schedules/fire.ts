import {
  loadRun,
  openMessage,
  probeLogExists,
  type QueuedMessage,
  type StoredMessage,
  UnreadableError,
} from "@tercet/bus";
import { localTime, type Schedule } from "@tercet/config";
import { FireCommand, type Firing, type ScheduleRecord } from "@tercet/contracts";
import { findAccessProblem, ownershipOf, principalNamed } from "@tercet/run";
import { timeOfTick } from "../due-times/due-time-watcher.ts";
import { startEventOf } from "../messages/admission.ts";
import { type OrchestratorDeps, startRun } from "../messages/goals.ts";
import { loadLatestOfChain } from "../runs/run-log.ts";
import { onManualFire, onStarted, onTicks } from "./firings.ts";
import { fetchWorkspace } from "./repository.ts";
import { updateSchedule } from "./update-schedule.ts";

/** A run that has not started by then never will, because its command has become a dead letter. */
const LONGEST_START_MS = 3_600_000;

/** Decides in the schedule's record, and only then starts the run. A second delivery finds the decision. */
export async function onFire(
  message: QueuedMessage,
  principal: string,
  deps: OrchestratorDeps,
): Promise<void> {
  const { bus, scheduleWatcher } = deps;
  const { command_id, schedule: name, due_at } = await openMessage(bus, message, FireCommand);
  const schedule = scheduleWatcher.schedules.get(name);
  if (!schedule) {
    const problem = `There is no schedule ${name} in this orchestrator's config.`;
    await deps.otherConfigs.leaveForPeerUnlessAllDeclined(message, problem);
    throw new UnreadableError(problem);
  }
  const { settings } = schedule;
  // Only an orchestrator may name a tick, so that no client can make a schedule skip ahead.
  const isTick = due_at !== undefined && principal === "orchestrator";
  const sent_at = isTick ? timeOfTick(message, due_at, bus) : new Date(message.stored_at_ms).toISOString();
  if (!sent_at) return;
  const denial = isTick
    ? undefined
    : findAccessProblem(principalNamed(principal, deps.policy.access), ownershipOf(schedule));
  const isOwn = (firing: Firing) => firing.command_id === command_id;

  const decided = await updateSchedule(bus, name, async (record = scheduleWatcher.emptyRecord(settings)) => {
    if (record.firings.some(isOwn)) return record;
    const unfinished = await loadUnfinishedRunId(record, deps);
    const call = { command_id, sent_at, decided_at: bus.clock.timestamp(), unfinished };
    return isTick
      ? onTicks(record, settings, scheduleWatcher.ticksCountAfter(record, settings), call)
      : onManualFire(record, settings, {
          ...call,
          principal,
          denial,
          stamp: `${message.sequence}-${message.stored_at_ms.toString(36)}`,
        });
  });

  const { run_id, tick_at } =
    decided.firings.filter(isOwn).find(({ outcome }) => outcome === "starting") ?? {};
  if (!run_id || !tick_at) return;
  await startScheduled(schedule, { run_id, tick_at, message }, deps);
  await updateSchedule(bus, name, (record = decided) => onStarted(record, run_id));
}

async function loadUnfinishedRunId(
  { firings }: ScheduleRecord,
  { bus }: OrchestratorDeps,
): Promise<string | undefined> {
  const last = firings.findLast(({ run_id }) => run_id);
  if (!last?.run_id) return undefined;
  const { run } = await loadRun(bus, last.run_id);
  if (run) {
    const latest = await loadLatestOfChain(bus, run);
    return latest?.ending ? undefined : latest?.run_id;
  }
  const isStarting =
    last.outcome === "starting" && bus.clock.now() - Date.parse(last.decided_at) < LONGEST_START_MS;
  return isStarting ? last.run_id : undefined;
}

interface Start {
  run_id: string;
  tick_at: string;
  message: StoredMessage;
}

/** A repository that cannot be fetched makes a failed run, which webhooks and alerts then tell of. */
async function startScheduled(
  { settings, goal, blueprint, source }: Schedule,
  { tick_at, ...origin }: Start,
  deps: OrchestratorDeps,
) {
  const { run_id } = origin;
  const hasStarted = await probeLogExists(deps.bus, run_id);
  const fetched = source && !hasStarted ? await fetchWorkspace(source, run_id, deps) : undefined;
  const { snapshot, commit } = fetched?.ok ? fetched.value : {};
  const workspace = goal.workspace && { ...goal.workspace, snapshot };
  const start = {
    ...startEventOf(
      { goal: { ...goal, workspace }, blueprint },
      { ...origin, now: deps.bus.clock.timestamp() },
      deps.policy,
    ),
    date: localTime(tick_at, settings.timezone).slice(0, 10),
    schedule: { name: settings.name, tick_at, commit },
  };
  if (!fetched || fetched.ok) return startRun(start, deps);
  const reason = `The schedule's repository could not be fetched: ${fetched.problems.join(" ")}`;
  return startRun({ ...start, refused: true }, deps, [{ type: "failure_called", reason }]);
}
