// The console bundles this file, so it and its imports need only types from other packages.
import type {
  RequestView,
  RunStatus,
  SetupResult,
  StepView,
  Verdict,
  Wait,
  WaitView,
} from "@tercet/contracts";

export { describeFieldType, type FormField, formFieldsOf } from "./form-fields.ts";

/**
 * A call that waits only because its tool needs approval. A call that may be a repeat, or was denied before, is never
 * approved in bulk.
 */
export const isGatedCall = ({ kind, cause }: RequestView) => kind === "approval" && cause === "call";

/** As a run's summary counts them: a batch is its items, and a skipped step is done. */
export function progressOf(steps: StepView[]): { done: number; total: number } {
  const batches = new Set(steps.map(({ item_of }) => item_of));
  const counting = steps.filter(({ id }) => !batches.has(id));
  const done = counting.filter(({ status }) => status === "accepted" || status === "skipped");
  return { done: done.length, total: counting.length };
}

/**
 * How `waiting_for_model` begins when a model call is still open but sends nothing. Any other reason is an error, from
 * which the worker is backing off.
 */
export const STREAM_HAS_STALLED = "The model's stream has stalled";

export function describeModelWait(service: string, reason: string): string {
  return `The ${service} is ${reason.startsWith(STREAM_HAS_STALLED) ? "waiting" : "backing off"}. ${reason}`;
}

type Judgement = Pick<Verdict, "verdict" | "judged_by" | "overruled" | "criteria_results">;

/** Says so if a verdict was not the model's free choice. */
export function describeWhatForcedVerdict({
  verdict,
  judged_by,
  overruled,
  criteria_results,
}: Judgement): string | undefined {
  const hasFailedCheck = criteria_results.some(({ passed, by_model }) => !passed && !by_model);
  if (overruled)
    return `forced by ${hasFailedCheck ? "a failed check" : "a failed criterion"}, though the model said accept`;
  // Only the model chooses to escalate a step, so no check has forced that.
  if (!hasFailedCheck || judged_by === "checks" || verdict === "escalate") return undefined;
  return verdict === "accept" ? "in spite of a failed check" : "a failed check ruled out accept";
}

export const describeSetupCommand = ({ command, inferred_from }: SetupResult) =>
  inferred_from === undefined ? command : `${command}, inferred from ${inferred_from}`;

/** What a step waits for, as it is written in a plan. */
export function describeWait({ for: duration, until, signal, timeout }: Wait): string {
  if (signal) return `for the signal ${signal}${timeout ? `, at most ${timeout}` : ""}`;
  return until
    ? `until ${typeof until === "string" ? until : `the time at ${until.$from}`}`
    : `for ${duration}`;
}

/** What a step that is waiting now waits for. */
export function describeOpenWait({ signal, until }: Partial<Pick<WaitView, "signal" | "until">>): string {
  if (!signal) return `until ${until}`;
  return `for the signal ${signal}${until ? `, until ${until} at the latest` : ""}`;
}

/** Whether the run will move again with no person's help. */
export const movesByItself = (status: RunStatus | undefined) =>
  status === "queued" || status === "running" || status === "sleeping";
