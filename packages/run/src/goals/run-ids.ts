import { isJsonObject } from "@tercet/base";
import { DERIVED_ID_PREFIX, Goal } from "@tercet/contracts";
import { decodeGoal } from "./decode-goal.ts";

interface StoredGoal {
  body: Uint8Array;
  sequence: number;
  stored_at_ms: number;
}

/** The run that a goal on the bus belongs to, whether or not the goal is valid. */
export function runIdOfGoalMessage(stored: StoredGoal, decoded = decodeGoal(stored.body)): string {
  const given = decoded.ok && isJsonObject(decoded.value) ? decoded.value.run_id : undefined;
  return Goal.shape.run_id.safeParse(given).data ?? derivedRunId(stored);
}

/**
 * An id for a run whose goal has none. Every delivery of the message gives the same id, and the time keeps it unique
 * if the stream is ever created again.
 */
export function derivedRunId(
  { sequence, stored_at_ms }: StoredGoal,
  kind: "" | "retry-" | "follow-up-" = "",
): string {
  return `${DERIVED_ID_PREFIX}${kind}${sequence}-${stored_at_ms.toString(36)}`;
}
