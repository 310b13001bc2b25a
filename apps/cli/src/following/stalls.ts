import type { Client } from "@tercet/client";
import type { RunView } from "@tercet/contracts";
import { explainLackOfProgress, shouldBeProgressing } from "@tercet/run";
import { safeLine } from "../terminal/style.ts";

/**
 * Returns the reasons why a run that should be moving is not. `run` is `undefined` while its goal is still
 * queued.
 */
export async function fetchStallReasons(client: Client, run: RunView | undefined): Promise<string[]> {
  if (!shouldBeProgressing(run, client.now())) return [];
  if (!client.connected) return ["The bus cannot be reached. Trying again."];
  return explainLackOfProgress(run, await client.fleet()).map(safeLine);
}

/** Says which calls a stepped run expects from its caller next. */
export function describeNextCalls({ run_id, next_calls }: RunView): string[] {
  if (next_calls.length === 0) return [];
  const calls = next_calls.map(({ action, step_id }) => `${action} ${step_id}`).join(", ");
  return [`The run waits for its caller to: ${calls}. To end it: tercet cancel ${run_id}`];
}
