import { sleep } from "@tercet/base";
import type { Transport } from "@tercet/bus";

const LOOK_EVERY_MS = 200;

/** Ends early if the signal aborts, or the connection closes or comes back. Messages may have been missed while it was away. */
export async function waitWhileOpen(bus: Transport, ms: number, signal: AbortSignal): Promise<void> {
  let wasAway = false;
  for (const untilMs = performance.now() + ms; performance.now() < untilMs && !signal.aborted; ) {
    if (bus.status === "closed" || (wasAway && bus.status === "connected")) return;
    wasAway ||= bus.status === "reconnecting";
    await sleep(LOOK_EVERY_MS, signal);
  }
}
