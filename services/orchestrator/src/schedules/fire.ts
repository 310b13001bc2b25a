import {
  hasLog,
  latestRetryOf,
  loadRun,
  open,
  type QueuedMessage,
  type StoredMessage,
  UnreadableError,
  updateSchedule,
} from "@tercet/bus";
import { Fire, type Firing, localTime, type ScheduleRecord } from "@tercet/contracts";
import type { Schedule } from "@tercet/runtime";
import { timeOfTick } from "../alarms.ts";
import { type Desk, startRun } from "../goals.ts";
import { startOf } from "../intake.ts";
import { onCall, onStarted, onTicks } from "./firings.ts";
import { fetchWorkspace } from "./repository.ts";

/** A run that has not started by then never will, because its command has become a dead letter. */
const LONGEST_START_MS = 3_600_000;

/** Decides in the schedule's record, and only then starts the run. A second delivery finds the decision. */
export async function onFire(message: QueuedMessage, principal: string, desk: Desk): Promise<void> {
  const { bus, timetable } = desk;
  const { command_id, schedule: name, due_at } = await open(bus, message, Fire);
  const schedule = timetable.schedules.get(name);
  if (!schedule) {
    const problem = `There is no schedule ${name} in this orchestrator's config.`;
    await desk.otherConfigs.putBackUnlessAllDeclined(message, problem);
    throw new UnreadableError(problem);
  }
  const { terms } = schedule;
  // Nobody else can move a schedule on by naming a tick.
  const isTick = due_at !== undefined && principal === "orchestrator";
  const sent_at = isTick ? timeOfTick(message, due_at, bus) : new Date(message.stored_at_ms).toISOString();
  if (!sent_at) return;
  const isOwn = (firing: Firing) => firing.command_id === command_id;

  const decided = await updateSchedule(bus, name, async (record = timetable.blank(terms)) => {
    if (record.firings.some(isOwn)) return record;
    const unfinished = await findUnfinished(record, desk);
    const call = { command_id, sent_at, decided_at: bus.clock.timestamp(), unfinished };
    return isTick
      ? onTicks(record, terms, timetable.ticksCountAfter(record, terms), call)
      : onCall(record, terms, {
          ...call,
          principal,
          stamp: `${message.sequence}-${message.stored_at_ms.toString(36)}`,
        });
  });

  const { run_id, tick_at } =
    decided.firings.filter(isOwn).find(({ outcome }) => outcome === "starting") ?? {};
  if (!run_id || !tick_at) return;
  await startScheduled(schedule, { run_id, tick_at, message }, desk);
  await updateSchedule(bus, name, (record = decided) => onStarted(record, run_id));
}

async function findUnfinished({ firings }: ScheduleRecord, { bus }: Desk): Promise<string | undefined> {
  const last = firings.findLast(({ run_id }) => run_id);
  if (!last?.run_id) return undefined;
  const { run } = await loadRun(bus, last.run_id);
  if (run) {
    const latest = await latestRetryOf(bus, run);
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
  { terms, goal, blueprint, source }: Schedule,
  { tick_at, ...origin }: Start,
  desk: Desk,
) {
  const { run_id } = origin;
  const hasStarted = await hasLog(desk.bus, run_id);
  const fetched = source && !hasStarted ? await fetchWorkspace(source, run_id, desk) : undefined;
  const { snapshot, commit } = fetched?.ok ? fetched.value : {};
  const workspace = goal.workspace && { ...goal.workspace, snapshot };
  const start = {
    ...startOf(
      { goal: { ...goal, workspace }, blueprint },
      { ...origin, now: desk.bus.clock.timestamp() },
      desk.terms,
    ),
    date: localTime(tick_at, terms.timezone).slice(0, 10),
    schedule: { name: terms.name, tick_at, commit },
  };
  if (!fetched || fetched.ok) return startRun(start, desk);
  const reason = `The schedule's repository could not be fetched: ${fetched.problems.join(" ")}`;
  return startRun({ ...start, refused: true }, desk, [{ type: "failure_called", reason }]);
}
