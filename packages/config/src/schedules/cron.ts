import { messageOf } from "@tercet/base";
import type { CronTiming } from "@tercet/contracts";
import { Cron } from "croner";
import { LRUCache } from "lru-cache";
import { momentOfWallClockTime, wallClockTimeAt } from "./time-zone.ts";

const compiledCrons = new LRUCache<string, Cron>({ max: 1_000 });

function cronOf({ cron, timezone }: CronTiming): Cron {
  const key = `${timezone} ${cron}`;
  const found = compiledCrons.get(key) ?? new Cron(cron, { timezone });
  compiledCrons.set(key, found);
  return found;
}

/** The first tick after a time, or `undefined` if there will never be one. */
export function nextTick({ cron, timezone }: CronTiming, after: string): string | undefined {
  if (isEveryHour(cron)) return cronOf({ cron, timezone }).nextRun(new Date(after))?.toISOString();
  // Croner treats some patterns with fixed hours as intervals, and doubles or drops their ticks when the clocks
  // change. So Croner is asked only for wall-clock times, in UTC, and each of those is then converted to one moment in
  // the zone.
  const clock = cronOf({ cron, timezone: "UTC" });
  const afterMs = Date.parse(after);
  for (
    let next = clock.nextRun(new Date(wallClockTimeAt(afterMs, timezone)));
    next;
    next = clock.nextRun(next)
  ) {
    const moment = momentOfWallClockTime(next.getTime(), timezone);
    if (moment > afterMs) return new Date(moment).toISOString();
  }
  return undefined;
}

const isEveryHour = (cron: string) => /^@hourly$|(^| )\*( +\S+){3}$/i.test(cron.trim());

/** The last tick in `(after, until]`. It searches by halves, since a long outage may span millions. */
export function lastTick(timing: CronTiming, after: string, until: string): string | undefined {
  const firstAfter = (ms: number) => {
    const tick = nextTick(timing, new Date(ms).toISOString());
    return tick !== undefined && tick <= until ? tick : undefined;
  };
  let found = firstAfter(Date.parse(after));
  for (let high = Date.parse(until); found && high - Date.parse(found) >= 1; ) {
    const middle = Math.floor((Date.parse(found) + high) / 2);
    const later = firstAfter(middle);
    if (later) found = later;
    else high = middle;
  }
  return found;
}

export function findCronProblem(cron: string): string | undefined {
  // Croner would also accept a single date as a pattern.
  if (!/^(@\w+|\S+( +\S+){4,5})$/.test(cron.trim()) || cron.includes(":"))
    return 'must have five fields, from minute to day of the week, such as "30 2 * * MON-FRI"';
  try {
    const next = nextTick({ cron, timezone: "UTC" }, new Date().toISOString());
    return next ? undefined : "names a date that never comes";
  } catch (error) {
    return `cannot be read: ${messageOf(error).replace("CronPattern: ", "")}`;
  }
}
