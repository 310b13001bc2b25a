import {
  inlineLimitOf,
  loadRun,
  openMessage,
  openMessages,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
  UnreadableError,
} from "@tercet/bus";
import { ResultsQuery, RunResult } from "@tercet/contracts";
import { runResultOf } from "@tercet/run";
import { noRunOf, type Outcome, probeOwnsRun } from "./own-runs.ts";

const RESULTS_PER_REPLY = 100;

/** A submitter may read no stream, so the orchestrator reads its stored results for it. */
export async function answerResultsQuery(
  bus: Transport,
  message: StoredMessage,
  submitter: string,
): Promise<Outcome> {
  const { run_id, after = 0, part } = await openMessage(bus, message, ResultsQuery);
  if (run_id === undefined) {
    if (part) throw new UnreadableError("A query for a part needs a run_id.");
    return readPage(bus, subjects.result(submitter, "*"), after);
  }
  if (!(await probeOwnsRun(bus, submitter, run_id))) return noRunOf(submitter, run_id);
  const { run } = await loadRun(bus, run_id);
  // Another's goal may have taken the id since the check.
  if (run && run.submitter !== submitter) return noRunOf(submitter, run_id);
  if (!part)
    return { ...(await readPage(bus, subjects.result(submitter, run_id), after)), goal_hash: run?.goal_hash };

  const whole = run && runResultOf(run);
  const size = inlineLimitOf(bus);
  const bytes = Buffer.from(whole ? JSON.stringify(whole) : "").subarray((part - 1) * size, part * size);
  if (bytes.length === 0)
    return { status: "refused", reason: `Run ${run_id} has no result with a part ${part}.` };
  return { status: "applied", run_id, part: bytes.toString("base64") };
}

async function readPage(bus: Transport, filter: string, after: number): Promise<Outcome> {
  const page: StoredMessage[] = [];
  let bytes = 0;
  for await (const message of scanMessages(bus, filter, after)) {
    bytes += message.body.length;
    if (page.length > 0 && bytes > inlineLimitOf(bus)) break;
    if (page.push(message) === RESULTS_PER_REPLY) break;
  }
  const results = await openMessages(bus, page, RunResult);
  return { status: "applied", results, cursor: page.at(-1)?.sequence ?? after };
}
