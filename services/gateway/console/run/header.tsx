import {
  countWithNoun,
  escapeControlCharacters,
  excerpt,
  formatDollars,
  formatDuration,
} from "@tercet/base/browser";
import { describeSetupCommand, progressOf } from "@tercet/run/wording";
import { useState } from "preact/hooks";
import type { CommandOutcome, RunDetails } from "../../src/api/schemas.ts";
import { postToApi } from "../api/fetch.ts";
import { useRights } from "../api/rights.ts";
import { useAction } from "../api/use-action.ts";
import { Badge } from "../components/badge.tsx";
import { Notice } from "../components/notices.tsx";
import { FactList, JsonValue, Progress, Time } from "../components/values.tsx";
import { Link } from "../router.tsx";

const TITLE_LENGTH = 300;

/** Shows what was asked, what is happening, and what the run has cost. */
export function RunHeader({ run }: { run: RunDetails }) {
  const { usage, trace_url } = run;
  const elapsedMs = (run.ended_at ? Date.parse(run.ended_at) : Date.now()) - Date.parse(run.started_at);
  const { done, total } = progressOf(run.steps);
  const linkTo = (id: string | null) => id && <Link href={`/runs/${id}`}>{id}</Link>;
  return (
    <header class="stack">
      <div class="row spread">
        <p class="row" role="status">
          <Badge word={run.status} />
          {run.requests.some(({ cause }) => cause === "harm") && <Badge word="harm" />}
          {run.stalls.length > 0 && (
            <Badge
              word={run.stalls.every((text) => text.includes("is backing off")) ? "backing off" : "stalled"}
            />
          )}
          <code class="quiet">{run.run_id}</code>
          <span class="quiet">{describeCurrentWork(run)}</span>
        </p>
        <div class="row">
          {trace_url && (
            <a class="button" href={trace_url} target="_blank" rel="noreferrer">
              Trace in Jaeger ↗
            </a>
          )}
          {!run.ended_at && <CancelButton runId={run.run_id} />}
        </div>
      </div>
      <h1 class="goal">{escapeControlCharacters(excerpt(run.goal, TITLE_LENGTH))}</h1>
      {run.goal.length > TITLE_LENGTH && (
        <details>
          <summary>The whole goal</summary>
          <JsonValue of={run.goal} />
        </details>
      )}
      <FactList
        of={[
          ["Steps", <Progress key="steps" done={done} total={total} />],
          [
            "Cost",
            `${formatDollars(usage.cost_usd)}${usage.unpriced_calls > 0 ? "+" : ""}${run.limits.max_cost_usd === null ? "" : ` of $${run.limits.max_cost_usd}`}`,
          ],
          ["Tokens", (usage.input_tokens + usage.output_tokens).toLocaleString()],
          ["Time", formatDuration(Math.max(elapsedMs, 0))],
          ["Started", <Time key="started" at={run.started_at} />],
          ["Blueprint", escapeControlCharacters(run.blueprint)],
          ["Scope", run.scope && escapeControlCharacters(run.scope)],
          ["Setup", run.setup && escapeControlCharacters(describeSetupCommand(run.setup))],
          ["Schedule", run.schedule?.name],
          ["Retry of", linkTo(run.retry_of)],
          ["Retried as", linkTo(run.retried_as)],
          ["Continues", linkTo(run.continues)],
          ["Continued as", linkTo(run.continued_as)],
          ["Submitter", run.submitter],
          ["Trace id", !trace_url && <code>{run.trace_id}</code>],
        ]}
      />
    </header>
  );
}

function describePlanning({ revision, revisions, steps, messages }: RunDetails): string {
  if (revision === 0) return "planning";
  if (messages.some(({ is_read }) => !is_read)) return "reading a message";
  const wasPlannedFrom = (id: string) =>
    revisions.some(({ because }) => because.some(({ step_id, then_plan }) => then_plan && step_id === id));
  const isContinuing =
    steps.some(({ id, then_plan, status }) => then_plan && status === "accepted" && !wasPlannedFrom(id)) &&
    !steps.some(({ status }) => status === "escalated");
  return isContinuing ? "planning the rest" : "revising the plan";
}

function describeCurrentWork(run: RunDetails): string {
  const countTasks = (wantedKind: string) => run.tasks.filter(({ kind }) => kind === wantedKind).length;
  return [
    countTasks("setup") > 0 && "setting up its workspace",
    countTasks("plan") > 0 && describePlanning(run),
    countTasks("execute") > 0 && `executing ${countWithNoun(countTasks("execute"), "step")}`,
    countTasks("write_check") > 0 &&
      `checking the writes of ${countWithNoun(countTasks("write_check"), "step")}`,
    countTasks("critique") > 0 && `judging ${countWithNoun(countTasks("critique"), "result")}`,
    countTasks("merge_check") > 0 && "testing parallel steps together",
    countTasks("review") > 0 && "in its final review",
  ]
    .filter(Boolean)
    .join(", ");
}

function CancelButton({ runId }: { runId: string }) {
  const cancelAction = useAction();
  const [isQueued, setQueued] = useState(false);
  if (!useRights().maySubmit) return null;
  async function sendCancel() {
    if (!confirm(`Cancel ${runId}? What it has already done is not undone.`)) return;
    setQueued((await postToApi<CommandOutcome>(`/runs/${runId}/cancel`, {})).outcome === "queued");
  }
  return (
    <>
      <button type="button" aria-disabled={cancelAction.isBusy} onClick={() => cancelAction.run(sendCancel)}>
        Cancel run
      </button>
      <Notice tone="bad">{cancelAction.error}</Notice>
      <Notice tone="warn">{isQueued && "The cancellation is stored, and waits for an orchestrator."}</Notice>
    </>
  );
}
