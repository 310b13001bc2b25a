import { lastTick, nextTick } from "@tercet/config";
import {
  DERIVED_ID_PREFIX,
  type Firing,
  type ScheduleRecord,
  type ScheduleSettings,
} from "@tercet/contracts";

// The rules of a schedule. Like those of a run, they are given the time, and do nothing but decide.

/** A tick that is noticed later than this was missed. */
const LATE_MS = 60_000;
const FIRINGS_KEPT = 20;

export interface FireInput {
  command_id: string;
  /** When the bus stored the command, so that a wait in the queue makes no tick late. */
  sent_at: string;
  decided_at: string;
  /** A run of the schedule that has not ended, if there is one. */
  unfinished?: string;
}

/** Deals with every tick after a time. However many they are, only the last can become a run. */
export function onTicks(
  record: ScheduleRecord,
  settings: ScheduleSettings,
  after: string,
  input: FireInput,
): ScheduleRecord {
  const { command_id, sent_at, decided_at } = input;
  const first = nextTick(settings, after);
  const last = lastTick(settings, after, sent_at);
  if (!first || !last) return record;

  const isRun = settings.missed === "latest" || Date.parse(sent_at) - Date.parse(last) <= LATE_MS;
  const lastMissed = isRun ? lastTick(settings, after, new Date(Date.parse(last) - 1).toISOString()) : last;
  const reason = `No orchestrator took it in time${lastMissed === first ? "" : `, nor those up to ${lastMissed}`}.`;
  const stamp = last.replace(/[-:]|\.000/g, "");
  return withFirings({ ...record, through: last }, [
    ...(lastMissed ? [{ command_id, decided_at, tick_at: first, outcome: "missed" as const, reason }] : []),
    ...(isRun ? [{ tick_at: last, ...firingOf(settings, stamp, input) }] : []),
  ]);
}

/** A run that a person starts by hand. It does not affect the schedule's ticks. */
export function onManualFire(
  record: ScheduleRecord,
  settings: ScheduleSettings,
  input: FireInput & { principal: string; stamp: string; denial?: string },
) {
  const { principal, sent_at, stamp, denial, command_id, decided_at } = input;
  const firing: Omit<Firing, "tick_at"> = denial
    ? { command_id, decided_at, outcome: "skipped", reason: `The schedule's ${denial}.` }
    : firingOf(settings, stamp, input);
  return withFirings(record, [{ tick_at: sent_at, principal, ...firing }]);
}

function firingOf(
  { name, overlap }: ScheduleSettings,
  stamp: string,
  input: FireInput,
): Omit<Firing, "tick_at"> {
  const { command_id, decided_at, unfinished } = input;
  return overlap === "skip" && unfinished
    ? {
        command_id,
        decided_at,
        outcome: "skipped",
        reason: `Run ${unfinished} had not ended, and overlap is skip.`,
      }
    : { command_id, decided_at, outcome: "starting", run_id: `${DERIVED_ID_PREFIX}${name}-${stamp}` };
}

export function onStarted(record: ScheduleRecord, runId: string): ScheduleRecord {
  const firings = record.firings.map(
    (firing): Firing => (firing.run_id === runId ? { ...firing, outcome: "started" } : firing),
  );
  return { ...record, firings };
}

/** A tick that has become a dead letter is missed, unless its run had started, and the schedule goes on to the next. */
export function onTickDeadLetter(record: ScheduleRecord, firing: Omit<Firing, "outcome">): ScheduleRecord {
  const isOwn = ({ command_id }: Firing) => command_id === firing.command_id;
  const through = new Date(Math.max(Date.parse(firing.tick_at), Date.parse(record.through))).toISOString();
  const firings = record.firings.filter((other) => !isOwn(other) || other.outcome !== "starting");
  return withFirings(
    { ...record, through, firings },
    firings.some(isOwn) ? [] : [{ ...firing, outcome: "missed" }],
  );
}

function withFirings(record: ScheduleRecord, added: Firing[]): ScheduleRecord {
  const all = [...record.firings, ...added];
  const lastRun = all.findLast(({ run_id }) => run_id);
  const isKept = (firing: Firing, index: number) =>
    index >= all.length - FIRINGS_KEPT || firing === lastRun || firing.outcome === "starting";
  return { ...record, firings: all.filter(isKept) };
}
