import type { Trigger } from "@tercet/config";

export interface ServedTriggers {
  byName: Map<string, Trigger>;
  /** When this orchestrator started, by the bus's clock. */
  sinceMs: number;
  /** Whether every event that the trigger's stream had stored by this time is now in Tercet's own queue. */
  probeHasCopied(name: string, timeMs: number): Promise<boolean>;
}
