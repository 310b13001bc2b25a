export const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000, d: DAY_MS };
export const DURATION_PATTERN = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;

export function millisecondsIn(duration: string): number {
  const [, amount, unit = ""] = DURATION_PATTERN.exec(duration) ?? [];
  return Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
}

export function timeAfter(start: string, duration: string): string {
  return new Date(Date.parse(start) + millisecondsIn(duration)).toISOString();
}
