import { InputError, isDateTime, millisecondsIn, quote } from "@tercet/base";
import { Duration } from "@tercet/contracts";
import * as z from "zod";

export interface FilterOptions {
  blueprint?: string;
  scope?: string;
  since?: string;
  until?: string;
}

export function parseRunFilter({ blueprint, scope, since, until }: FilterOptions) {
  return { blueprint, scope, since: parseTime("--since", since), until: parseTime("--until", until) };
}

/** A date without a time means the start of that day in UTC. */
function parseTime(flag: string, text: string | undefined): Date | undefined {
  if (text === undefined) return undefined;
  if (isDateTime(text) || z.iso.date().safeParse(text).success) return new Date(text);
  if (Duration.safeParse(text).success) return new Date(Date.now() - millisecondsIn(text));
  const forms = "a date such as 2030-01-31, a moment such as 2030-01-31T17:00:00Z, or a time ago such as 7d";
  throw new InputError(`${flag} must be ${forms}, not ${quote(text)}.`);
}
