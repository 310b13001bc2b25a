import * as z from "zod";
import { check } from "./errors/check.ts";
import { valueOrThrow } from "./errors/input-error.ts";

export function wholeNumberText(least: number, most = 2 ** 31 - 1) {
  return z
    .string()
    .regex(/^\d+$/, "must be a whole number")
    .transform(Number)
    .pipe(z.number().min(least).max(most));
}

/** An empty variable counts as unset, which is how compose files and shells pass "none". */
export function parseEnvironment<T>(schema: z.ZodType<T>, env: Record<string, string | undefined>): T {
  const set = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  return valueOrThrow(check(schema, set), "The environment");
}

export type Environment = Record<string, string | undefined>;
