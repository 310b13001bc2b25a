import {
  escapeControlCharacters,
  excerpt,
  formatDollars,
  formatDuration,
  type Json,
  toVisibleJson,
} from "@tercet/base/browser";
import {
  describeCostByRole,
  describeSetupCommand,
  outlineOf,
  progressOf,
  wordForStalls,
} from "@tercet/run/wording";
import type { QueuedRun, RunDetails } from "../../src/api/schemas.ts";
import { Badge } from "../components/badge.tsx";
import { JsonValue } from "../components/long-text.tsx";
import { FactList, Progress, Time } from "../components/values.tsx";
import { Link } from "../router.tsx";
import { describeCurrentWork } from "./current-work.ts";
import { RunActions } from "./run-actions.tsx";

const TITLE_LENGTH = 300;
const ONE_LINE_INPUT_LENGTH = 200;

/** Shows what was asked, what is happening, and what the run has cost. */
export function RunHeader({
  run,
  onErased,
}: {
  run: RunDetails | QueuedRun;
  onErased(report: string): void;
}) {
  const started = "steps" in run ? run : undefined;
  const stallWord = wordForStalls(run.status, run.stalls);
  return (
    <header class="stack">
      <RunActions run={run} onErased={onErased}>
        <p class="row" role="status">
          <Badge word={run.status} />
          {started?.requests.some(({ cause }) => cause === "harm") && <Badge word="harm" />}
          {stallWord && <Badge word={stallWord} />}
          <code class="quiet">{run.run_id}</code>
          <span class="quiet">{started && describeCurrentWork(started)}</span>
        </p>
      </RunActions>
      <h1 class="goal">{escapeControlCharacters(excerpt(run.goal, TITLE_LENGTH))}</h1>
      {run.goal.length > TITLE_LENGTH && (
        <details>
          <summary>The whole goal</summary>
          <JsonValue of={run.goal} />
        </details>
      )}
      {run.input !== null && <Input of={run.input} />}
      {started ? (
        <RunFacts run={started} />
      ) : (
        <FactList
          of={[
            ["Blueprint", escapeControlCharacters(run.blueprint)],
            ["Scope", run.scope && escapeControlCharacters(run.scope)],
          ]}
        />
      )}
    </header>
  );
}

function Input({ of: input }: { of: Json }) {
  const json = toVisibleJson(input);
  if (json.length <= ONE_LINE_INPUT_LENGTH)
    return <FactList kind="fields" of={[["Input", <code key="input">{json}</code>]]} />;
  return (
    <details>
      <summary>
        Input: <code>{outlineOf(input)}</code>
      </summary>
      <JsonValue of={input} />
    </details>
  );
}

function RunFacts({ run }: { run: RunDetails }) {
  const { usage, trace_url } = run;
  const elapsedMs = (run.ended_at ? Date.parse(run.ended_at) : Date.now()) - Date.parse(run.started_at);
  const { done, total } = progressOf(run.steps);
  const linkTo = (id: string | null) => id && <Link href={`/runs/${id}`}>{id}</Link>;
  return (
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
        ["Cost by role", usage.cost_usd > 0 && describeCostByRole(usage.cost_usd, run.usage_by_role)],
        ["Trace id", !trace_url && <code>{run.trace_id}</code>],
      ]}
    />
  );
}
