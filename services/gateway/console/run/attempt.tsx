import { escapeControlCharacters, formatDuration, toVisibleJson } from "@tercet/base/browser";
import type { Attempt, StepView } from "@tercet/contracts";
import type { AttemptWork, RunDetails } from "../../src/api/schemas.ts";
import { useReloadOnChange } from "../api/use-reload-on-change.ts";
import { useResource } from "../api/use-resource.ts";
import { Badge, underscoresToSpaces } from "../components/badge.tsx";
import { JsonValue, LoadableText } from "../components/long-text.tsx";
import { LoadStatus, Notice } from "../components/notices.tsx";
import { FactList, Time } from "../components/values.tsx";
import { CallImages } from "./call-images.tsx";
import { FileDiffs } from "./diff.tsx";
import { VerdictSummary } from "./verdict.tsx";
import { VerdictLabel } from "./verdict-label.tsx";
import { WriteCheckList } from "./write-checks.tsx";

export function AttemptList({ run, step }: { run: RunDetails; step: StepView }) {
  return step.history.map((attempt) => (
    <AttemptCard key={attempt.id} run={run} step={step} attempt={attempt} />
  ));
}

function AttemptCard({ run, step, attempt }: { run: RunDetails; step: StepView; attempt: Attempt }) {
  const { id, number, started_at, result, verdict, overtaken, write_checks = [] } = attempt;
  const path = `/runs/${attempt.run_id ?? run.run_id}/attempts/${id}`;
  // Tool calls are in the journal and not in the log, so no event announces them and a running attempt is polled.
  const work = useResource<AttemptWork>(path, step.status === "executing" && !result ? 1_500 : undefined);
  useReloadOnChange(work, `${step.status} ${Boolean(result)}`);
  const { calls = [], summary, files = [] } = work.data ?? {};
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
            <ToolCall
              key={call.call_id}
              call={call}
              attemptPath={path}
              wasStopped={stoppedIds.has(call.call_id)}
            />
          ))}
        </div>
      )}
      <CallImages calls={calls} attemptPath={path} />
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
      {files.length > 0 && (
        <div>
          <h4>Diff</h4>
          <FileDiffs
            runId={attempt.run_id ?? run.run_id}
            files={files}
            selection={{ step: step.id, attempt: id }}
          />
        </div>
      )}
      {verdict && <VerdictSummary title="Verdict" of={verdict} />}
      {verdict && !attempt.run_id && <VerdictLabel run={run} attemptId={id} />}
    </article>
  );
}

function ToolCall({
  call: { call_id, tool, arguments: args, edited_from, result },
  attemptPath,
  wasStopped,
}: {
  call: AttemptWork["calls"][number];
  attemptPath: string;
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
          [
            "Result",
            result &&
              (result.end === null ? (
                <JsonValue of={result.text} />
              ) : (
                <LoadableText
                  beginning={result.text}
                  end={result.end}
                  length={result.length}
                  source={{ path: `${attemptPath}/result`, query: { call_id } }}
                />
              )),
          ],
        ]}
      />
    </details>
  );
}
