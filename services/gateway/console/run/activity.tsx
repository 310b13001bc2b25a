import { escapeControlCharacters } from "@tercet/base/browser";
import type { RunEvent, RunView } from "@tercet/contracts";
import { useState } from "preact/hooks";
import type { DescribedLogEntry } from "../../src/api/schemas.ts";
import { useRunLog } from "../api/use-run-log.ts";
import { Badge } from "../components/badge.tsx";
import { Time } from "../components/values.tsx";

const FIRST_PAGE_LINES = 50;

const NOTABLE_EVENTS: RunEvent["type"][] = [
  "work_inherited",
  "plan_adopted",
  "step_expanded",
  "write_check_recorded",
  "verdict_recorded",
  "person_called",
  "final_review_recorded",
  "step_skipped",
  "step_overtaken",
  "request_answered",
  "request_withdrawn",
  "request_expired",
  "cancel_called",
  "run_ended",
  "run_retried",
  "run_continued",
  "messages_read",
  "signal_received",
  "wait_started",
  "wait_ended",
];

interface ActivityProps {
  runId: string;
  /** Absent until the run has started. */
  run: RunView | undefined;
  onNewEntries(): void;
}

/** The log is kept here, so that each piece of it that arrives draws only this section again. */
export function Activity({ runId, run, onNewEntries }: ActivityProps) {
  const log = useRunLog(runId, onNewEntries);
  return run ? <LogLines log={log} run={run} /> : null;
}

function LogLines({ log, run }: { log: DescribedLogEntry[]; run: RunView }) {
  const [showsAll, setShowsAll] = useState(false);
  const [maxLines, setMaxLines] = useState(FIRST_PAGE_LINES);
  const itemIds = new Set(
    [...run.steps, ...run.replaced_steps].flatMap(({ id, item_of }) => (item_of ? [id] : [])),
  );
  // A batch can have many items, so a verdict on an item or on its writes is notable only if it is not `accept`.
  const isRoutine = (event: RunEvent) =>
    (event.type === "verdict_recorded" &&
      event.verdict.verdict === "accept" &&
      itemIds.has(event.verdict.step_id)) ||
    (event.type === "write_check_recorded" && event.check.verdict === "accept" && itemIds.has(event.step_id));
  const isContinuation = (event: RunEvent) => event.type === "replan_called" && event.then_plan;
  const isNotable = (event: RunEvent | undefined) =>
    event && (NOTABLE_EVENTS.includes(event.type) || isContinuation(event)) && !isRoutine(event);
  const lines = log.flatMap(({ at, events, lines }, entry) =>
    lines.flatMap((line, index) =>
      showsAll || isNotable(events[index]) ? [{ ...line, at, key: `${entry} ${index}` }] : [],
    ),
  );
  return (
    <section aria-labelledby="activity" class="stack">
      <div class="row spread">
        <h2 id="activity">Activity</h2>
        <label class="check">
          <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} />
          Every event
        </label>
      </div>
      <ol class="card list activity" hidden={lines.length === 0}>
        {lines
          .slice(-maxLines)
          .reverse()
          .map(({ key, at, label, text }) => (
            <li key={key}>
              <Time at={at} clock />
              <Badge word={label} />
              <span class="prose">{escapeControlCharacters(text)}</span>
            </li>
          ))}
      </ol>
      {lines.length > maxLines && (
        <button type="button" onClick={() => setMaxLines(maxLines * 4)}>
          Show earlier
        </button>
      )}
    </section>
  );
}
