import type { RunEvent, RunView } from "@tercet/contracts";
import { safe } from "@tercet/contracts/wording";
import { useState } from "preact/hooks";
import type { NarratedEntry } from "../../src/api/events.ts";
import { Badge, Time } from "../parts.tsx";

const PAGE = 50;

const NEWS: RunEvent["type"][] = [
  "work_inherited",
  "plan_adopted",
  "step_expanded",
  "verdict_recorded",
  "final_review_recorded",
  "step_skipped",
  "step_overtaken",
  "request_answered",
  "request_withdrawn",
  "request_expired",
  "cancel_called",
  "run_ended",
  "run_retried",
];

export function Activity({ log, run }: { log: NarratedEntry[]; run: RunView }) {
  const [showsAll, setShowsAll] = useState(false);
  const [most, setMost] = useState(PAGE);
  const items = new Set(
    [...run.steps, ...run.replaced_steps].flatMap(({ id, item_of }) => (item_of ? [id] : [])),
  );
  // Of a batch, only what went wrong is news.
  const isRoutine = (event: RunEvent) =>
    event.type === "verdict_recorded" &&
    event.verdict.verdict === "accept" &&
    items.has(event.verdict.step_id);
  const isNews = (event: RunEvent | undefined) => event && NEWS.includes(event.type) && !isRoutine(event);
  const lines = log.flatMap(({ at, events, lines }, entry) =>
    lines.flatMap((line, index) =>
      showsAll || isNews(events[index]) ? [{ ...line, at, key: `${entry} ${index}` }] : [],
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
          .slice(-most)
          .reverse()
          .map(({ key, at, label, text }) => (
            <li key={key}>
              <Time at={at} clock />
              <Badge word={label} />
              <span class="prose">{safe(text)}</span>
            </li>
          ))}
      </ol>
      {lines.length > most && (
        <button type="button" onClick={() => setMost(most * 4)}>
          Show earlier
        </button>
      )}
    </section>
  );
}
