import { foldEntry } from "@tercet/run";
import { traceparentFor } from "../../services/orchestrator/src/tracing/span-ids.ts";
import { spansOfDecision } from "../../services/orchestrator/src/tracing/spans-of-decision.ts";

/** What would be wrong with the traces of the ended runs, given every entry of every log. */
export function traceFlawsIn(entries) {
  const runs = new Map();
  const spans = [];
  for (const { subject, at, events } of entries) {
    const before = runs.get(subject);
    const run = foldEntry(before, { at, events });
    runs.set(subject, run);
    spans.push(...spansOfDecision({ before, run, at, events }));
    for (const { task } of events.filter(({ type }) => type === "task_issued")) {
      const [, trace_id, parent_span_id] = traceparentFor(run, task).split("-");
      spans.push({ name: task.task_id, trace_id, parent_span_id, span_id: `${spans.length}` });
    }
  }
  const byId = new Map(spans.map((span) => [span.span_id, span]));
  return [...runs.values()].flatMap(({ trace, ending }) =>
    spans
      .filter(({ trace_id }) => ending && trace_id === trace.trace_id)
      .flatMap((span) => [
        byId.get(span.span_id) !== span && `the span ${span.name} is exported twice`,
        span.parent_span_id && !byId.has(span.parent_span_id) && `the span ${span.name} has no parent`,
        span.failure &&
          ending.status === "succeeded" &&
          `the span ${span.name} is an error of a run that succeeded`,
      ])
      .filter(Boolean),
  );
}
