import { pause } from "@tercet/bus";

/** A few milliseconds of work. */
const COSTLY_STEPS = 200_000;
const REST_PER_MS_OF_WORK = 4;

/** By run, the time on `performance.now()` before which none of its results is checked. */
const restingUntil = new Map<string, number>();

/**
 * One check is bounded, but it holds up the whole process, and a batch can ask for hundreds. So after a costly check
 * its run rests, and other runs have the critic meanwhile. This changes when a verdict is given, and never which.
 */
export async function paced<Outcome extends { steps: number }>(
  { runId, signal }: { runId: string; signal: AbortSignal },
  check: () => Outcome,
): Promise<Outcome> {
  const restLeftMs = () => (restingUntil.get(runId) ?? 0) - performance.now();
  while (restLeftMs() > 0) {
    await pause(restLeftMs(), signal);
    signal.throwIfAborted();
  }
  const started = performance.now();
  const outcome = check();
  if (outcome.steps < COSTLY_STEPS) return outcome;

  const now = performance.now();
  for (const [rested, until] of restingUntil) if (until <= now) restingUntil.delete(rested);
  restingUntil.set(runId, now + (now - started) * REST_PER_MS_OF_WORK);
  return outcome;
}
