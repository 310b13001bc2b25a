import { DEFAULT_BLUEPRINT, Name } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { scanMessages } from "../messages/reading.ts";
import { lastToken, subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

// Each run has a row, so that a page of runs costs the same however many are stored. A row is written when its run
// starts and when it ends. In between it only names the run, whose log says the rest.

export const UNFINISHED_ROW_STATE = "open";

export type RunLoader = (runId: string) => Promise<Run | undefined>;

/**
 * A refused goal's blueprint may not be a valid subject token, so such a run is indexed under the default blueprint.
 */
const blueprintToken = ({ goal }: Run) => Name.safeParse(goal.blueprint).data ?? DEFAULT_BLUEPRINT;

export const indexSubjectOf = (run: Run, state = run.ending?.status ?? UNFINISHED_ROW_STATE) =>
  subjects.index(state, blueprintToken(run), run.run_id);

/** The result may include a run that has only just ended. */
export async function listUnfinishedRunIds(bus: Transport): Promise<string[]> {
  const runIds: string[] = [];
  for await (const { subject } of scanMessages(bus, subjects.index(UNFINISHED_ROW_STATE, "*", "*")))
    runIds.push(lastToken(subject));
  return runIds;
}
