import { OUTPUT_KEY } from "@tercet/base";
import {
  getBlob,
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
import { runResultOf, storedOutputsIn } from "@tercet/run";
import { LRUCache } from "lru-cache";
import { noRunOf, type Outcome, probeOwnsRun } from "./own-runs.ts";
import { withOutputsForSubmitter } from "./store-result.ts";

const RESULTS_PER_REPLY = 100;

/** A submitter may read no stream, so the orchestrator reads its stored results for it. */
export async function answerResultsQuery(
  bus: Transport,
  message: StoredMessage,
  submitter: string,
): Promise<Outcome> {
  const { run_id, after = 0, part, output } = await openMessage(bus, message, ResultsQuery);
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
  const bytes = (whole ? await readWhole(bus, whole, output) : Buffer.alloc(0)).subarray(
    (part - 1) * size,
    part * size,
  );
  if (bytes.length === 0)
    return { status: "refused", reason: `Run ${run_id} has no result with a part ${part}.` };
  return { status: "applied", run_id, part: Buffer.from(bytes).toString("base64") };
}

/** A submitter asks for one part after another, so what it has asked for last is kept for a moment. */
const wholes = new LRUCache<string, Uint8Array>({ max: 4, ttl: 10_000, ttlAutopurge: true });

/** The result as JSON, or one of the stored outputs that it names. */
async function readWhole(bus: Transport, result: RunResult, output: string | undefined): Promise<Uint8Array> {
  if (output && !storedOutputsIn(result).some((reference) => reference[OUTPUT_KEY] === output))
    return Buffer.alloc(0);
  const key = [result.run_id, result.ended_at, output].join(" ");
  const whole =
    wholes.get(key) ??
    (output
      ? await getBlob(bus.blobs, output)
      : Buffer.from(JSON.stringify(await withOutputsForSubmitter(bus, result))));
  wholes.set(key, whole);
  return whole;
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
