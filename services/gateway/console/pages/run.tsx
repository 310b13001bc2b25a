import { countWithNoun, escapeControlCharacters } from "@tercet/base/browser";
import { describeOpenWait } from "@tercet/run/wording";
import { useEffect, useState } from "preact/hooks";
import type { QueuedRun, RunDetails } from "../../src/api/schemas.ts";
import { useResource } from "../api/use-resource.ts";
import { useRunLog } from "../api/use-run-log.ts";
import { Badge } from "../components/badge.tsx";
import { LoadStatus, Notice } from "../components/notices.tsx";
import { useTitle } from "../components/use-title.ts";
import { FactList, JsonValue } from "../components/values.tsx";
import { RequestList } from "../requests/request-list.tsx";
import { Activity } from "../run/activity.tsx";
import { VerdictSummary } from "../run/attempt.tsx";
import { RunHeader } from "../run/header.tsx";
import { Messages } from "../run/messages.tsx";
import { PlanSection } from "../run/plan.tsx";

/** Nothing is logged when a worker stops, so an unfinished run is also fetched on a timer to notice a stall. */
const STALL_CHECK_MS = 3_000;

export function RunPage({ runId, address }: { runId: string; address: URL }) {
  const [hasEnded, setEnded] = useState(false);
  const runResource = useResource<RunDetails | QueuedRun>(
    `/runs/${runId}`,
    hasEnded ? undefined : STALL_CHECK_MS,
  );
  const log = useRunLog(runId, runResource.reload);
  const run = runResource.data && "steps" in runResource.data ? runResource.data : undefined;
  useEffect(() => setEnded(Boolean(run?.ended_at)), [run?.ended_at]);
  useTitle(runResource.data ? `${runResource.data.status} · ${runId}` : runId);

  return (
    <>
      {run ? (
        <RunHeader run={run} />
      ) : (
        <h1>
          {runId} {runResource.data && <Badge word="queued" />}
        </h1>
      )}
      <LoadStatus of={runResource} />
      {[...(runResource.data?.stalls ?? []), ...(run?.warnings ?? [])].map((text) => (
        <Notice key={text} tone="warn">
          {text}
        </Notice>
      ))}
      {run && (
        <>
          <Notice tone={run.status === "failed" ? "bad" : "idle"}>{run.reason}</Notice>
          <Notice tone="idle">
            {run.next_calls.length > 0 &&
              `The run waits for its caller to: ${run.next_calls.map(({ action, step_id }) => `${action} ${step_id}`).join(", ")}.`}
          </Notice>
          <Notice tone="idle">
            {run.waits.map((wait) => `Step ${wait.step_id} waits ${describeOpenWait(wait)}.`).join("\n")}
          </Notice>
          <RequestList
            title={
              run.requests.length > 0
                ? `Waiting for you: ${countWithNoun(run.requests.length, "request")}`
                : "Requests"
            }
            items={run.requests.map((request) => ({ ...request, run_id: runId, goal: run.goal }))}
            onAnswered={runResource.reload}
          />
          <PlanSection run={run} address={address} />
          <RunOutcome run={run} />
          <Messages run={run} />
          <Activity log={log} run={run} />
        </>
      )}
    </>
  );
}

function RunOutcome({ run: { output, result, final_review, files_changed } }: { run: RunDetails }) {
  const results = Object.entries(result === null ? (output ?? {}) : { result });
  if (results.length === 0 && !final_review) return null;
  return (
    <section aria-labelledby="outcome">
      <h2 id="outcome">Outcome</h2>
      <div class="card stack">
        {results.map(([name, value]) => (
          <div key={name}>
            <h3>
              <code>{escapeControlCharacters(name)}</code>
            </h3>
            <JsonValue of={value} />
          </div>
        ))}
        {files_changed.length > 0 && (
          <FactList
            kind="fields"
            of={[["Files changed", escapeControlCharacters(files_changed.join("\n"))]]}
          />
        )}
        {final_review && (
          <VerdictSummary
            title={final_review.step_id ? "Verdict on the only step" : "Final review"}
            of={final_review}
          />
        )}
      </div>
    </section>
  );
}
