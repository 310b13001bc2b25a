import { excerpt } from "@tercet/base";
import { inlineLimitOf, OutputReader, sendJson, subjects, type Transport } from "@tercet/bus";
import type { RunResult } from "@tercet/contracts";
import { type Run, runResultOf } from "@tercet/run";

const REASON_EXCERPT = 2_000;

/** Stores the result of a submitter's run that has just ended. Whoever is subscribed to its subject hears it too. */
export async function storeResult(
  bus: Transport,
  before: Run | undefined | "unknown",
  run: Run,
): Promise<void> {
  const whole = run.submitter && (before === "unknown" || !before?.ending) && runResultOf(run);
  if (!whole || !run.submitter) return;
  const subject = subjects.result(run.submitter, run.run_id);
  // A second copy would be heard again, and would come again after every cursor.
  if (before === "unknown" && (await bus.readNext(subject, 0))) return;
  await sendJson(
    bus,
    subject,
    shortenedToFit(await withOutputsForSubmitter(bus, whole), inlineLimitOf(bus)),
    { owner: run.run_id },
  );
}

/** The outputs that do not fit in one result stay as references, and a submitter asks for each by its name. */
const RESULT_OUTPUT_BYTES = 4 * 2 ** 20;

export function withOutputsForSubmitter(bus: Transport, result: RunResult): Promise<RunResult> {
  return new OutputReader(bus.blobs, RESULT_OUTPUT_BYTES).fillIn(result, result.result);
}

/** A submitter cannot open a blob, so it asks for a large result in parts. */
function shortenedToFit(whole: RunResult, limit: number): RunResult {
  const bytes = Buffer.byteLength(JSON.stringify(whole));
  if (bytes <= limit) return whole;
  const reason = whole.reason && excerpt(whole.reason, REASON_EXCERPT);
  return { ...whole, reason, output: {}, result: null, parts: Math.ceil(bytes / limit) };
}
