import type { LogEntry } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { type FinishedSpan, newSpanId, runAttributes } from "@tercet/runtime";

/** One entry of a run's log, with the run on both sides of it. */
export interface Decision extends LogEntry {
  before: Run | undefined;
  run: Run;
}

interface SpanOfRun extends Pick<FinishedSpan, "name" | "links" | "failure"> {
  /** Needed only by a span that has children. */
  span_id?: string;
  /** By default, the run's span. */
  parent_span_id?: string;
  started_at: string;
  /** Without an end, the span marks a moment. */
  ended_at?: string;
  attributes?: FinishedSpan["attributes"];
}

/**
 * Much of a run begins in the same millisecond, and Jaeger orders spans by their start. It also titles an unfinished
 * trace by the first of them. So the start of the run comes first, then what a decision noted, and then what it began.
 * Jaeger warns of a span that sticks out of its parent, so a moment within a period starts with it.
 */
export const ORDER_MS = { start: 0, moment: 0.01, period: 0.02 };

export function spanOf(
  run: Run,
  { started_at, ended_at, attributes, ...span }: SpanOfRun,
  offsetMs = ended_at || span.parent_span_id ? ORDER_MS.period : ORDER_MS.moment,
): FinishedSpan {
  const started_ms = Date.parse(started_at) + offsetMs;
  return {
    ...run.trace,
    span_id: newSpanId(),
    parent_span_id: run.trace.span_id,
    ...span,
    started_ms,
    ended_ms: Math.max(Date.parse(ended_at ?? started_at), started_ms),
    attributes: { ...runAttributes(run.run_id, run.goal.scope), ...attributes },
  };
}
