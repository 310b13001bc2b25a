import { counted, dollars, duration, excerpt, progressOf, safe } from "@tercet/contracts/wording";
import { useState } from "preact/hooks";
import type { Outcome } from "../../src/api/commands.ts";
import type { ShownRun } from "../../src/api/runs.ts";
import { post, useRights } from "../api.ts";
import { useAction } from "../hooks.ts";
import { Badge, Facts, Notice, Progress, Time, Value } from "../parts.tsx";
import { Link } from "../router.tsx";

const TITLE_LENGTH = 300;

/** What was asked, what is happening, and what it has cost. */
export function Header({ run }: { run: ShownRun }) {
  const { usage, trace_url } = run;
  const elapsed = (run.ended_at ? Date.parse(run.ended_at) : Date.now()) - Date.parse(run.started_at);
  const { done, total } = progressOf(run.steps);
  const linkTo = (id: string | null) => id && <Link href={`/runs/${id}`}>{id}</Link>;
  return (
    <header class="stack">
      <div class="row spread">
        <p class="row" role="status">
          <Badge word={run.status} />
          {run.stalls.length > 0 && (
            <Badge
              word={run.stalls.every((text) => text.includes("is backing off")) ? "backing off" : "stalled"}
            />
          )}
          <code class="quiet">{run.run_id}</code>
          <span class="quiet">{happening(run)}</span>
        </p>
        <div class="row">
          {trace_url && (
            <a class="button" href={trace_url} target="_blank" rel="noreferrer">
              Trace in Jaeger ↗
            </a>
          )}
          {!run.ended_at && <Cancel runId={run.run_id} />}
        </div>
      </div>
      <h1 class="goal">{safe(excerpt(run.goal, TITLE_LENGTH))}</h1>
      {run.goal.length > TITLE_LENGTH && (
        <details>
          <summary>The whole goal</summary>
          <Value of={run.goal} />
        </details>
      )}
      <Facts
        of={[
          ["Steps", <Progress key="steps" done={done} total={total} />],
          [
            "Cost",
            `${dollars(usage.cost_usd)}${usage.unpriced_calls > 0 ? "+" : ""}${run.limits.max_cost_usd === null ? "" : ` of $${run.limits.max_cost_usd}`}`,
          ],
          ["Tokens", (usage.input_tokens + usage.output_tokens).toLocaleString()],
          ["Time", duration(Math.max(elapsed, 0))],
          ["Started", <Time key="started" at={run.started_at} />],
          ["Blueprint", safe(run.blueprint)],
          ["Scope", run.scope && safe(run.scope)],
          ["Schedule", run.schedule?.name],
          ["Retry of", linkTo(run.retry_of)],
          ["Retried as", linkTo(run.retried_as)],
          ["Trace id", !trace_url && <code>{run.trace_id}</code>],
        ]}
      />
    </header>
  );
}

function happening({ tasks, revision }: ShownRun): string {
  const count = (wanted: string) => tasks.filter(({ kind }) => kind === wanted).length;
  return [
    count("plan") > 0 && (revision > 0 ? "revising the plan" : "planning"),
    count("execute") > 0 && `executing ${counted(count("execute"), "step")}`,
    count("critique") > 0 && `judging ${counted(count("critique"), "result")}`,
    count("review") > 0 && "in its final review",
  ]
    .filter(Boolean)
    .join(", ");
}

function Cancel({ runId }: { runId: string }) {
  const cancelling = useAction();
  const [isQueued, setQueued] = useState(false);
  if (!useRights().maySubmit) return null;
  async function cancel() {
    if (!confirm(`Cancel ${runId}? What it has already done is not undone.`)) return;
    setQueued((await post<Outcome>(`/runs/${runId}/cancel`, {})).outcome === "queued");
  }
  return (
    <>
      <button type="button" aria-disabled={cancelling.isBusy} onClick={() => cancelling.run(cancel)}>
        Cancel run
      </button>
      <Notice tone="bad">{cancelling.error}</Notice>
      <Notice tone="warn">{isQueued && "The cancellation is stored, and waits for an orchestrator."}</Notice>
    </>
  );
}
