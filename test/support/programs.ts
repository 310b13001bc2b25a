import { inject } from "vitest";

/** The path of an optional program. Without it a test is skipped by name, or fails in CI. */
export function need(name, { skip }) {
  const path = inject("programs")[name];
  if (path) return path;
  if (process.env.CI) throw new Error(`${name} is not on the PATH, and CI must not skip its tests`);
  console.warn(`Skipped, because ${name} is not on the PATH`);
  return skip(`${name} is not on the PATH`);
}
