import { escapeControlCharacters, formatDuration, toVisibleJson } from "@tercet/base/browser";
import type { Attempt, FinalReview, StepView, Verdict } from "@tercet/contracts";
import { describeWhatForcedVerdict } from "@tercet/run/wording";
import { useEffect } from "preact/hooks";
import type { AttemptWork, RunDetails } from "../../src/api/schemas.ts";
import { useResource } from "../api/use-resource.ts";
import { Badge, underscoresToSpaces } from "../components/badge.tsx";
import { HarmNotice, LoadStatus, Notice } from "../components/notices.tsx";
import { FactList, JsonValue, Time } from "../components/values.tsx";
import { WriteCheckList } from "./write-checks.tsx";

const JUDGE_NAMES = { checks: "mechanical checks", model: "the critic's model", person: "a person" };

export function AttemptList({ run, step }: { run: RunDetails; step: StepView }) {
  return step.history.map((attempt) => (
    <AttemptCard
      key={attempt.id}
      runId={run.run_id}
      attempt={attempt}
      isExecuting={step.status === "executing" && !attempt.result}
      stepStatus={step.status}
    />
  ));
}

function AttemptCard({
  runId,
  attempt,
  isExecuting,
  stepStatus,
}: {
  runId: string;
  attempt: Attempt;
  isExecuting: boolean;
  stepStatus: string;
}) {
  const { id, number, started_at, result, verdict, overtaken, write_checks = [] } = attempt;
  // Tool calls are in the journal and not in the log, so no event announces them and a running attempt is polled.
  const work = useResource<AttemptWork>(
    `/runs/${attempt.run_id ?? runId}/attempts/${id}`,
    isExecuting ? 1_500 : undefined,
  );
  const { reload } = work;
  const hasResult = Boolean(result);
  useEffect(reload, [reload, hasResult, stepStatus]);
  const { calls = [], summary, patch } = work.data ?? {};
  const stoppedIds = new Set(
    write_checks.flatMap((check) =>
      check.verdict === "accept" ? [] : check.calls.map(({ call_id }) => call_id),
    ),
  );

  return (
    <article class="attempt stack" aria-label={`Attempt ${number}`}>
      <div class="row">
        <h3>Attempt {number}</h3>
        <span class="quiet">
          <Time at={started_at} clock />
          {result && ` · ${formatDuration(result.execution_time_ms)} · ${result.status}`}
        </span>
      </div>
      {attempt.run_id && work.error?.status === 404 ? (
        <Notice tone="idle">{`Its calls went with run ${attempt.run_id}, which is no longer kept.`}</Notice>
      ) : (
        <LoadStatus of={work} />
      )}
      <Notice tone="idle">{overtaken}</Notice>
      <Notice tone="warn">{result?.halt?.reason ?? result?.error}</Notice>
      {summary && (
        <details>
          <summary>Active task: {escapeControlCharacters(summary.active_task)}</summary>
          <FactList
            kind="fields"
            of={Object.entries(summary).map(([name, text]) => [
              underscoresToSpaces(name),
              escapeControlCharacters(text),
            ])}
          />
        </details>
      )}
      {calls.length > 0 && (
        <div>
          <h4>Tool calls</h4>
          {calls.map((call) => (
            <ToolCall key={call.call_id} call={call} wasStopped={stoppedIds.has(call.call_id)} />
          ))}
        </div>
      )}
      <WriteCheckList checks={write_checks} />
      {result && result.evidence.length > 0 && (
        <details>
          <summary>Evidence</summary>
          <JsonValue of={result.evidence.join("\n")} />
        </details>
      )}
      {result && result.output !== null && (
        <div>
          <h4>Output</h4>
          <JsonValue of={result.output} />
        </div>
      )}
      {patch && <Diff patch={patch} />}
      {verdict && <VerdictSummary title="Verdict" of={verdict} />}
    </article>
  );
}

function ToolCall({
  call: { tool, arguments: args, edited_from, result },
  wasStopped,
}: {
  call: AttemptWork["calls"][number];
  wasStopped: boolean;
}) {
  const wordForFailure = wasStopped ? "stopped" : "failed";
  return (
    <details class="call">
      <summary>
        <Badge word={result ? (result.ok ? "ok" : wordForFailure) : "no result"} />
        <code class="what">
          <b>{escapeControlCharacters(tool)}</b> {toVisibleJson(args)}
        </code>
        {result && <span class="quiet">{formatDuration(result.duration_ms)}</span>}
      </summary>
      <FactList
        kind="fields"
        of={[
          ["Arguments", <JsonValue key="arguments" of={args} />],
          ["Before a person's edit", edited_from && <JsonValue of={edited_from} />],
          ["Result", result && <JsonValue of={result.text} />],
        ]}
      />
    </details>
  );
}

function Diff({ patch }: { patch: string }) {
  const classOfLine = (line: string) =>
    /^(diff |index |@@|\+\+\+ |--- )/.test(line) ? "quiet" : { "+": "good", "-": "bad" }[line.charAt(0)];
  return (
    <div>
      <h4>Diff</h4>
      <pre class="diff">
        {escapeControlCharacters(patch)
          .trimEnd()
          .split("\n")
          .map((line, index) => (
            <span key={index} class={classOfLine(line)}>{`${line}\n`}</span>
          ))}
      </pre>
    </div>
  );
}

export function VerdictSummary({ title, of: judgement }: { title: string; of: Verdict | FinalReview }) {
  const { verdict, reason, judged_by, harm, criteria_results } = judgement;
  const forced = describeWhatForcedVerdict(judgement);
  return (
    <div class="stack tight">
      <div class="row">
        <b>{title}</b>
        <Badge word={verdict} />
        <span class="quiet">
          by {JUDGE_NAMES[judged_by]}
          {forced && ` (${forced})`}
        </span>
      </div>
      <HarmNotice harm={harm} />
      <p class="prose">{escapeControlCharacters(reason)}</p>
      <CriteriaTable results={criteria_results} />
    </div>
  );
}

export function CriteriaTable({ results }: { results: Verdict["criteria_results"] }) {
  if (results.length === 0) return null;
  return (
    <table class="criteria">
      <thead>
        <tr>
          <th>Criterion</th>
          <th>Expected</th>
          <th>Actual</th>
        </tr>
      </thead>
      <tbody>
        {results.map(({ name, passed, expected, actual = passed ? "As expected" : "", score }, index) => (
          <tr key={index}>
            <td>
              <span
                class={`mark ${passed ? "good" : "bad"}`}
                role="img"
                aria-label={passed ? "passed" : "failed"}
              >
                {passed ? "✓" : "✗"}
              </span>
              {escapeControlCharacters(name)}
            </td>
            <td data-label="Expected">
              {expected === undefined
                ? ""
                : typeof expected === "string"
                  ? escapeControlCharacters(expected)
                  : toVisibleJson(expected)}
            </td>
            <td data-label="Actual">
              {score !== undefined && `${score}/10 `}
              {escapeControlCharacters(actual)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
