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
