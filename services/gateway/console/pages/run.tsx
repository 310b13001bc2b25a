import { countWithNoun, escapeControlCharacters } from "@tercet/base/browser";
import { describeOpenWait, outlineOfInput, withLiveUsage } from "@tercet/run/wording";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { QueuedRun, RunDetails } from "../../src/api/schemas.ts";
import { appliedCommands } from "../api/commands.ts";
import { useResource } from "../api/use-resource.ts";
import { JsonValue } from "../components/long-text.tsx";
import { LoadStatus, Notice } from "../components/notices.tsx";
import { useTitle } from "../components/use-title.ts";
import { RequestList } from "../requests/request-list.tsx";
import { Activity } from "../run/activity.tsx";
import { RunChanges } from "../run/diff.tsx";
import { RunHeader } from "../run/header.tsx";
import { Messages } from "../run/messages.tsx";
import { PlanSection } from "../run/plan.tsx";
import { SignalForm } from "../run/signals.tsx";
import { VerdictSummary } from "../run/verdict.tsx";
import { VerdictLabel } from "../run/verdict-label.tsx";

/** Nothing is logged when a worker stops, so an unfinished run is also fetched on a timer to notice a stall. */
const STALL_CHECK_MS = 3_000;
const FINAL_REVIEW_ID = "@final";

export function RunPage({ runId, address }: { runId: string; address: URL }) {
  const [erasureReport, setErasureReport] = useState<string>();
  if (erasureReport === undefined)
    return <StoredRun runId={runId} address={address} onErased={setErasureReport} />;
  return (
    <>
      <h1>{runId}</h1>
      <Notice tone="good">{erasureReport}</Notice>
    </>
  );
}

function StoredRun({
  runId,
  address,
  onErased,
}: {
  runId: string;
  address: URL;
  onErased(report: string): void;
}) {
  const [hasEnded, setEnded] = useState(false);
  const resource = useResource<RunDetails | QueuedRun>(
    `/runs/${runId}`,
    hasEnded ? undefined : STALL_CHECK_MS,
  );
  const { data: stored, reload } = resource;
  const data = useMemo(
    () => (stored && "steps" in stored && stored.activity ? withLiveUsage(stored, stored.activity) : stored),
    [stored],
  );
  useEffect(() => appliedCommands.subscribe(reload), [reload]);
  const run = data && "steps" in data ? data : undefined;
  useEffect(() => setEnded(Boolean(run?.ended_at)), [run?.ended_at]);
  const reloadUnlessEnded = () => run?.ended_at || reload();
  useTitle(data ? `${data.status} · ${runId}` : runId);
  const requests = useMemo(() => {
    const about = run && { run_id: runId, goal: run.goal, input: outlineOfInput(run.input) };
    return about && run.requests.map((request) => ({ ...request, ...about }));
  }, [run, runId]);

  return (
    <>
      {data ? <RunHeader run={data} onErased={onErased} /> : <h1>{runId}</h1>}
      <LoadStatus of={resource} />
      {/* The notices come and go, so they stand below the requests, whose buttons must not move. */}
      {requests && (
        <RequestList
          listId={`run ${runId}`}
          title={
            requests.length > 0 ? `Waiting for you: ${countWithNoun(requests.length, "request")}` : "Requests"
          }
          items={requests}
          onAnswered={reload}
        />
      )}
      {[...(data?.stalls ?? []), ...(run ? warningsOf(run) : [])].map((text) => (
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
          <SignalForm run={run} />
          <PlanSection run={run} address={address} />
          <RunOutcome run={run} />
          {run.files_changed.length > 0 && <RunChanges run={run} />}
          <Messages run={run} />
        </>
      )}
      {/* The log is asked for last, so that reading a long one does not hold up the rest of the page. */}
      {(data || resource.error) && <Activity runId={runId} run={run} onNewEntries={reloadUnlessEnded} />}
    </>
  );
}

/** A server that was down when the run was planned is already among its warnings. */
function warningsOf({ warnings, down_servers, trace_warnings }: RunDetails): string[] {
  const problems = down_servers.map(({ problem }) => problem);
  return [
    ...trace_warnings,
    ...warnings,
    ...problems.filter((problem) => !warnings.some((warning) => warning.includes(problem))),
  ];
}

function RunOutcome({ run }: { run: RunDetails }) {
  const { output, result, final_review, ended_at } = run;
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
        {final_review && (
          <VerdictSummary
            title={final_review.step_id ? "Verdict on the only step" : "Final review"}
            of={final_review}
          />
        )}
        {ended_at && final_review?.judged_by === "model" && !final_review.step_id && (
          <VerdictLabel run={run} attemptId={FINAL_REVIEW_ID} />
        )}
      </div>
    </section>
  );
}
