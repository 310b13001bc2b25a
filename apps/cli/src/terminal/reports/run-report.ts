import {
  type Attempt,
  type CriterionResult,
  DEFAULT_BLUEPRINT,
  describeChoice,
  duration,
  type RunView,
  type StepView,
  safe,
} from "@tercet/contracts";
import { describeRequests } from "../requests.ts";
import { answerOf, headline, idWidthOf, stepRow } from "../run-summary.ts";
import { badge, indent, oneLine, type Paint } from "../style.ts";
import { usageReport } from "./usage-report.ts";

/** All that `show` says of a run: what needs attention first, then every attempt, then the output. */
export function runReport(run: RunView, notes: string[], paint: Paint): string {
  const idWidth = idWidthOf([...run.steps, ...run.replaced_steps]);
  const steps = (views: StepView[]) => views.map((step) => stepReport(step, idWidth, paint)).join("\n");
  const section = (title: string, body: string | undefined | null) =>
    body && `${paint("bold", title)}\n${body}`;
  const text = (body: string | undefined | null) => body && indent(safe(body), 2);
  const { spec, schedule, final_review: review } = run;
  const specLines = spec && [
    spec.scope,
    ...spec.constraints.map((line) => `constraint: ${line}`),
    ...spec.acceptance.map((line) => `acceptance: ${line}`),
  ];
  return [
    [
      headline(run, paint),
      run.blueprint !== DEFAULT_BLUEPRINT && `Blueprint ${run.blueprint}`,
      schedule &&
        `Schedule ${schedule.name}, for ${schedule.tick_at}${schedule.commit ? `, at commit ${schedule.commit}` : ""}`,
      run.retry_of && `A retry of ${run.retry_of}`,
      run.retried_as && `Retried as ${run.retried_as}`,
      ...notes,
      ...run.warnings.map((warning) => paint("yellow", oneLine(`Warning: ${warning}`))),
    ]
      .filter(Boolean)
      .join("\n"),
    section("Goal", text(run.goal)),
    section("Reason", text(run.reason)),
    ...describeRequests(run.run_id, run.requests, paint),
    section("Spec", text(specLines?.join("\n"))),
    section(run.revision > 1 ? `Steps (plan ${run.revision})` : "Steps", steps(run.steps)),
    section("Replaced by a later plan", steps(run.replaced_steps)),
    section(
      "Final review",
      review &&
        indent(
          [
            `${badge(review.verdict, paint)} by ${review.judged_by}: ${oneLine(review.reason)}`,
            ...criteriaLines(review.criteria_results, paint),
          ].join("\n"),
          2,
        ),
    ),
    section(
      "Answers",
      text(
        run.answers
          .map((answer) =>
            oneLine(
              `${answer.at} ${answer.request_id}${answer.step_id ? `, step ${answer.step_id}` : ""}: ${describeChoice(answer)}`,
            ),
          )
          .join("\n"),
      ),
    ),
    section(
      "Labels",
      text(
        run.labels
          .map(({ attempt_id, principal, label, text = "" }) =>
            oneLine(`${principal} found the verdict on ${attempt_id} ${label}. ${text}`),
          )
          .join("\n"),
      ),
    ),
    section("Memory", text(run.memory_used.join(", "))),
    section("Usage", indent(usageReport(run, paint) ?? "", 2)),
    section("Output", text(answerOf(run))),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function stepReport(step: StepView, idWidth: number, paint: Paint): string {
  const attempts = step.history.map((attempt) => indent(attemptReport(attempt, paint), 4));
  return [stepRow(step, idWidth, paint), ...attempts].join("\n");
}

function attemptReport({ number, result, verdict }: Attempt, paint: Paint): string {
  const done = result ? `${result.status} in ${duration(result.execution_time_ms)}` : "no result";
  const details = [
    ...(result?.evidence ?? []).map((line) => paint("dim", oneLine(line))),
    ...(result?.error ? [`error: ${oneLine(result.error)}`] : []),
    ...criteriaLines(verdict?.criteria_results ?? [], paint),
    ...(verdict
      ? [`${badge(verdict.verdict, paint)} by ${verdict.judged_by}: ${oneLine(verdict.reason)}`]
      : []),
  ];
  return [`attempt ${number}: ${done}`, ...details.map((line) => `  ${line}`)].join("\n");
}

function criteriaLines(results: CriterionResult[], paint: Paint): string[] {
  return results.map(({ name, passed, actual, score }) =>
    passed
      ? `${paint("green", "✓")} ${oneLine(name)}${score === undefined ? "" : `: ${score}`}`
      : `${paint("red", "✗")} ${oneLine(`${name}: ${actual}`)}`,
  );
}
