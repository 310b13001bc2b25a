import { isDateTime, millisecondsIn, timeAfter } from "@tercet/base";
import { Limits } from "@tercet/contracts";

export function deadlineOf({ deadline }: Partial<Limits>, startedAt: string): string | undefined {
  if (deadline === undefined) return undefined;
  return isDateTime(deadline) ? new Date(deadline).toISOString() : timeAfter(startedAt, deadline);
}

/** A goal can lower a limit, and never raise one. */
export function lowerLimits(limits: Limits, wanted: Partial<Limits>, startedAt: string): Limits {
  const size = (value: string | number | null | undefined) => {
    if (typeof value !== "string") return value ?? Infinity;
    return isDateTime(value) ? Date.parse(value) - Date.parse(startedAt) : millisecondsIn(value);
  };
  const lower = Limits.keyof().options.filter((name) => size(wanted[name]) < size(limits[name]));
  return { ...limits, ...Object.fromEntries(lower.map((name) => [name, wanted[name]])) };
}
