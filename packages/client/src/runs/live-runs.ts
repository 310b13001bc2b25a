import type { RunActivity, RunView } from "@tercet/contracts";
import type { Client } from "../client.ts";
import { partsOf } from "../client-parts.ts";
import { ActivityReader } from "./activity-reader.ts";
import { type RunUpdateWithState, watchRunWithState } from "./follow-run.ts";
import { newOutputReader, readWholeView } from "./outputs.ts";
import { loadStartedRun } from "./read-runs.ts";

export const busOf = (client: Client) => partsOf(client).bus;

/** As `client.watch`, and each update also has the state that an `ActivityReader` takes. */
export function watchWithState(
  client: Client,
  runId: string,
  signal: AbortSignal,
): AsyncIterable<RunUpdateWithState> {
  const { bus, submissions } = partsOf(client);
  return watchRunWithState(bus, runId, { signal, submissions });
}

/** The view and the activity come from one state of the run, so their usage can be added. */
export async function showWithActivity(
  client: Client,
  runId: string,
): Promise<{ run: RunView; activity: RunActivity }> {
  const bus = busOf(client);
  const state = await loadStartedRun(bus, runId);
  const activity = await new ActivityReader(bus).read(state);
  return { run: await readWholeView(state, newOutputReader(bus)), activity };
}
