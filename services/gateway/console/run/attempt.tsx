import type { Attempt, FinalReview, StepView, Verdict } from "@tercet/contracts";
import { duration, exactly, safe } from "@tercet/contracts/wording";
import { useEffect } from "preact/hooks";
import type { AttemptWork } from "../../src/api/journals.ts";
import type { ShownRun } from "../../src/api/runs.ts";
import { useResource } from "../hooks.ts";
import { Badge, Facts, Notice, spaced, Time, Trouble, Value } from "../parts.tsx";

const JUDGES = { checks: "mechanical checks", model: "the critic's model", person: "a person" };

export function Attempts({ run, step }: { run: ShownRun; step: StepView }) {
  return step.history.map((attempt) => (
    <AttemptCard
      key={attempt.id}
      runId={run.run_id}
      attempt={attempt}
      isLive={step.status === "executing" && !attempt.result}
      stage={step.status}
    />
  ));
}

function AttemptCard({
  runId,
  attempt,
  isLive,
  stage,
}: {
  runId: string;
  attempt: Attempt;
  isLive: boolean;
  stage: string;
}) {
  const { id, number, started_at, result, verdict, overtaken } = attempt;
  // Tool calls are in the journal and not in the log, so nothing announces them.
  const work = useResource<AttemptWork>(
    `/runs/${attempt.run_id ?? runId}/attempts/${id}`,
    isLive ? 1_500 : undefined,
  );
  const { reload } = work;
  const hasResult = Boolean(result);
  useEffect(reload, [reload, hasResult, stage]);
  const { calls = [], summary, patch } = work.data ?? {};

  return (
    <article class="attempt stack" aria-label={`Attempt ${number}`}>
      <div class="row">
        <h3>Attempt {number}</h3>
        <span class="quiet">
          <Time at={started_at} clock />
          {result && ` · ${duration(result.execution_time_ms)} · ${result.status}`}
        </span>
      </div>
      {attempt.run_id && work.error?.status === 404 ? (
        <Notice tone="idle">{`Its calls went with run ${attempt.run_id}, which is no longer kept.`}</Notice>
      ) : (
        <Trouble of={work} />
      )}
      <Notice tone="idle">{overtaken}</Notice>
      <Notice tone="warn">{result?.halt?.reason ?? result?.error}</Notice>
      {summary && (
        <details>
          <summary>Active task: {safe(summary.active_task)}</summary>
          <Facts
            kind="fields"
            of={Object.entries(summary).map(([name, text]) => [spaced(name), safe(text)])}
          />
        </details>
      )}
      {calls.length > 0 && (
        <div>
          <h4>Tool calls</h4>
          {calls.map((call) => (
            <Call key={call.call_id} call={call} />
          ))}
        </div>
      )}
      {result && result.evidence.length > 0 && (
        <details>
          <summary>Evidence</summary>
          <Value of={result.evidence.join("\n")} />
        </details>
      )}
      {result && result.output !== null && (
        <div>
          <h4>Output</h4>
          <Value of={result.output} />
        </div>
      )}
      {patch && <Diff patch={patch} />}
      {verdict && <Judgement title="Verdict" of={verdict} />}
    </article>
  );
}

function Call({
  call: { tool, arguments: args, edited_from, result },
}: {
  call: AttemptWork["calls"][number];
}) {
  return (
    <details class="call">
      <summary>
        <Badge word={result ? (result.ok ? "ok" : "failed") : "no result"} />
        <code class="what">
          <b>{safe(tool)}</b> {exactly(args)}
        </code>
        {result && <span class="quiet">{duration(result.duration_ms)}</span>}
      </summary>
      <Facts
        kind="fields"
        of={[
          ["Arguments", <Value key="arguments" of={args} />],
          ["Before a person's edit", edited_from && <Value of={edited_from} />],
          ["Result", result && <Value of={result.text} />],
        ]}
      />
    </details>
  );
}

function Diff({ patch }: { patch: string }) {
  const kindOf = (line: string) =>
    /^(diff |index |@@|\+\+\+ |--- )/.test(line) ? "quiet" : { "+": "good", "-": "bad" }[line.charAt(0)];
  return (
    <div>
      <h4>Diff</h4>
      <pre class="diff">
        {safe(patch)
          .trimEnd()
          .split("\n")
          .map((line, index) => (
            <span key={index} class={kindOf(line)}>{`${line}\n`}</span>
          ))}
      </pre>
    </div>
  );
}

export function Judgement({
  title,
  of: { verdict, reason, judged_by, criteria_results },
}: {
  title: string;
  of: Verdict | FinalReview;
}) {
  return (
    <div class="stack tight">
      <div class="row">
        <b>{title}</b>
        <Badge word={verdict} />
        <span class="quiet">by {JUDGES[judged_by]}</span>
      </div>
      <p class="prose">{safe(reason)}</p>
      <Criteria results={criteria_results} />
    </div>
  );
}

export function Criteria({ results }: { results: Verdict["criteria_results"] }) {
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
              {safe(name)}
            </td>
            <td data-label="Expected">
              {expected === undefined
                ? ""
                : typeof expected === "string"
                  ? safe(expected)
                  : exactly(expected)}
            </td>
            <td data-label="Actual">
              {score !== undefined && `${score}/10 `}
              {safe(actual)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
