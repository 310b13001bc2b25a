import type { Run } from "@tercet/run";
import { type FinishedSpan, runAttributes } from "@tercet/runtime";
import { type Decision, spanOf } from "./decision.ts";

/** Zipkin's format has no links, so each link is in attributes too. */
export function linkToPreviousRun({ previous_run }: Run) {
  return {
    links: previous_run?.span && [previous_run.span],
    attributes: {
      "tercet.previous_run.id": previous_run?.run_id,
      "tercet.previous_run.trace_id": previous_run?.span?.trace_id,
      "tercet.previous_run.link": previous_run?.link,
    },
  };
}

/** A run that retries or continues another notes that in both traces as it starts. */
export function chainSpans({ before, run, at }: Decision): FinishedSpan[] {
  if (before || !run.previous_run) return [];
  const { run_id, link, span: previousSpan } = run.previous_run;
  const name = link === "retry" ? "retries an earlier run" : "continues an earlier run";
  const backward = spanOf(run, { name, started_at: at, ...linkToPreviousRun(run) });
  if (!previousSpan) return [backward];

  const { ended_at, ...previousTrace } = previousSpan;
  const forward = spanOf(
    { ...run, trace: previousTrace },
    {
      name: link === "retry" ? "retried as a new run" : "continued as a new run",
      // At its true time, which may be days later, it would stretch the old run's trace.
      started_at: ended_at,
      links: [run.trace],
      attributes: {
        ...runAttributes(run_id, run.goal.scope),
        "tercet.next_run.id": run.run_id,
        "tercet.next_run.trace_id": run.trace.trace_id,
        "tercet.next_run.link": link,
        "tercet.next_run.started_at": at,
      },
    },
  );
  return [backward, forward];
}
