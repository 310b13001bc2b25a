import { randomUUID } from "node:crypto";
import type { CallInFlight } from "./call-in-flight.ts";

const LONGEST_HOLD_MS = 60 * 60_000;

// An open call cannot be stored, so it stays in this process while its attempt is parked. It occupies no slot.
const heldCalls = new Map<string, { call: CallInFlight; stopWatching(): void }>();

/** Keeps a call open for its answer, until its run is stopped or an hour has passed. Returns the call's id. */
export function holdCall(call: CallInFlight, watchForStop: (onStop: () => void) => () => void): string {
  const id = randomUUID();
  const timer = setTimeout(
    () => releaseHeldCall(id, "Nobody answered within an hour."),
    LONGEST_HOLD_MS,
  ).unref();
  const unwatch = watchForStop(() => releaseHeldCall(id, "The run was stopped."));
  heldCalls.set(id, {
    call,
    stopWatching() {
      clearTimeout(timer);
      unwatch();
    },
  });
  return id;
}

export const isCallHeldHere = (id: string) => heldCalls.has(id);

export function takeHeldCall(id: string): CallInFlight | undefined {
  const held = heldCalls.get(id);
  heldCalls.delete(id);
  held?.stopWatching();
  return held?.call;
}

export function releaseHeldCall(id: string, reason: string): void {
  takeHeldCall(id)?.release(reason);
}
