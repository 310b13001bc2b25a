import ms from "ms";

/** The hours in entries such as "90m" or "1h 30m". */
export function totalHours(entries) {
  return entries.reduce((sum, entry) => sum + ms(entry), 0) / ms("1h");
}
