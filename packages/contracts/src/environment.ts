import * as z from "zod";
import { check, orThrow } from "./problems.ts";

export function wholeNumber(least: number, most = 2 ** 31 - 1) {
  return z
    .string()
    .regex(/^\d+$/, "must be a whole number")
    .transform(Number)
    .pipe(z.number().min(least).max(most));
}

/** An empty variable counts as unset, which is how compose files and shells pass "none". */
export function readEnvironment<T>(schema: z.ZodType<T>, env: Record<string, string | undefined>): T {
  const set = Object.fromEntries(Object.entries(env).filter(([, value]) => value));
  return orThrow(check(schema, set), "The environment");
}
