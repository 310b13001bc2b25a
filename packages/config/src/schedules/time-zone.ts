import { DAY_MS } from "@tercet/base";

const formats = new Map<string, Intl.DateTimeFormat>();

/** Throws if there is no such zone. */
function formatOf(timeZone: string): Intl.DateTimeFormat {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  formats.set(timeZone, format);
  return format;
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(formatOf(timeZone));
  } catch {
    return false;
  }
}

/** `YYYY-MM-DD HH:MM:SS` on the clocks of a zone. */
export function localTime(time: string | number, timeZone: string): string {
  return formatOf(timeZone).format(new Date(time));
}

/** The wall-clock time in a zone at a moment, to the second, expressed as if it were a time in UTC. */
export function wallClockTimeAt(ms: number, timeZone: string): number {
  return Date.parse(`${localTime(ms, timeZone).replace(" ", "T")}Z`);
}

/** The first moment at which a zone's clocks show a wall-clock time, or jump over it. */
export function momentOfWallClockTime(reading: number, timeZone: string): number {
  const candidates = [reading - DAY_MS, reading + DAY_MS].map(
    (near) => reading - (wallClockTimeAt(near, timeZone) - near),
  );
  const exact = candidates.filter((moment) => wallClockTimeAt(moment, timeZone) === reading);
  if (exact.length > 0) return Math.min(...exact);
  let [before, after] = [Math.min(...candidates), Math.max(...candidates)];
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (wallClockTimeAt(middle, timeZone) < reading) before = middle;
    else after = middle;
  }
  return after;
}
