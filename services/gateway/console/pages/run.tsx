import { counted, safe } from "@tercet/contracts/wording";
import { useEffect, useState } from "preact/hooks";
import type { QueuedRun, ShownRun } from "../../src/api/runs.ts";
import { useLog, useResource } from "../hooks.ts";
import { Badge, Facts, Notice, Trouble, useTitle, Value } from "../parts.tsx";
import { Requests } from "../requests/requests.tsx";
import { Activity } from "../run/activity.tsx";
import { Judgement } from "../run/attempt.tsx";
import { Header } from "../run/header.tsx";
import { PlanSection } from "../run/plan.tsx";

/** The log says nothing when a worker goes, so an open run is also read by the clock. */
const STALL_CHECK_MS = 3_000;

export function RunPage({ runId, address }: { runId: string; address: URL }) {
  const [hasEnded, setEnded] = useState(false);
  const shown = useResource<ShownRun | QueuedRun>(`/runs/${runId}`, hasEnded ? undefined : STALL_CHECK_MS);
  const log = useLog(runId, shown.reload);
  const run = shown.data?.status === "queued" ? undefined : shown.data;
  useEffect(() => setEnded(Boolean(run?.ended_at)), [run?.ended_at]);
  useTitle(shown.data ? `${shown.data.status} · ${runId}` : runId);

  return (
    <>
      {run ? (
        <Header run={run} />
      ) : (
        <h1>
          {runId} {shown.data && <Badge word="queued" />}
        </h1>
      )}
      <Trouble of={shown} />
      {[...(shown.data?.stalls ?? []), ...(run?.warnings ?? [])].map((text) => (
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
          <Requests
            title={
              run.requests.length > 0
                ? `Waiting for you: ${counted(run.requests.length, "request")}`
                : "Requests"
            }
            items={run.requests.map((request) => ({ ...request, run_id: runId, goal: run.goal }))}
            onAnswered={shown.reload}
          />
          <PlanSection run={run} address={address} />
          <Outcome run={run} />
          <Activity log={log} run={run} />
        </>
      )}
    </>
  );
}

function Outcome({ run: { output, final_review, files_changed } }: { run: ShownRun }) {
  const results = Object.entries(output ?? {});
  if (results.length === 0 && !final_review) return null;
  return (
    <section aria-labelledby="outcome">
      <h2 id="outcome">Outcome</h2>
      <div class="card stack">
        {results.map(([name, value]) => (
          <div key={name}>
            <h3>
              <code>{safe(name)}</code>
            </h3>
            <Value of={value} />
          </div>
        ))}
        {files_changed.length > 0 && (
          <Facts kind="fields" of={[["Files changed", safe(files_changed.join("\n"))]]} />
        )}
        {final_review && <Judgement title="Final review" of={final_review} />}
      </div>
    </section>
  );
}
