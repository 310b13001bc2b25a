import type { Client } from "@tercet/client";
import { type RunView, shouldMove, stallsOf } from "@tercet/contracts";
import { safeLine } from "../terminal/style.ts";

/** Why a run that is not waiting for a person is not moving either. `run` is absent while it is queued. */
export async function fetchStallReasons(client: Client, run: RunView | undefined): Promise<string[]> {
  if (!shouldMove(run, client.now())) return [];
  if (!client.connected) return ["The bus cannot be reached. Trying again."];
  return stallsOf(run, await client.fleet()).map(safeLine);
}

/** What a stepped run waits for when it is no person. */
export function describeNextCalls({ run_id, next_calls }: RunView): string[] {
  if (next_calls.length === 0) return [];
  const calls = next_calls.map(({ action, step_id }) => `${action} ${step_id}`).join(", ");
  return [`The run waits for its caller to: ${calls}. To end it: tercet cancel ${run_id}`];
}
