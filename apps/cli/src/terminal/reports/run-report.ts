import { countWithNoun, escapeControlCharacters, excerpt, formatDuration } from "@tercet/base";
import {
  type Attempt,
  type CriterionResult,
  DEFAULT_BLUEPRINT,
  type FinalReview,
  MAX_STEPS,
  type RunView,
  type StepView,
  type Verdict,
  type WriteCheck,
} from "@tercet/contracts";
import {
  describeCall,
  describeChoice,
  describeCriterion,
  describeSetupCommand,
  describeWhatForcedVerdict,
} from "@tercet/run";
import { describeRequests } from "../request-lists.ts";
import { describeWaits, formatAnswer, formatHeadline, formatStepRow, idWidthOf } from "../run-summary.ts";
import { formatStatus, indent, type Paint, safeLine } from "../style.ts";
import { formatUsageReport } from "./usage-report.ts";

const CALL_EXCERPT = 300;

/**
 * Formats all that `show` says of a run: first what needs attention, then every attempt, and then the output.
 */
export function formatRunReport(
  run: RunView,
  { notes, activity }: { notes: string[]; activity: string },
  paint: Paint,
): string {
  const idWidth = idWidthOf([...run.steps, ...run.replaced_steps]);
  const steps = (views: StepView[]) => formatSteps(views, idWidth, paint);
  const section = (title: string, body: string | undefined | null) =>
    body && `${paint("bold", title)}\n${body}`;
  const text = (body: string | undefined | null) => body && indent(escapeControlCharacters(body), 2);
  const { spec, schedule, final_review: review } = run;
  const specLines = spec && [
    spec.scope,
    ...spec.constraints.map((line) => `constraint: ${line}`),
    ...spec.acceptance.map((line) => `acceptance: ${line}`),
  ];
  return [
    [
      formatHeadline(run, paint),
      run.blueprint !== DEFAULT_BLUEPRINT && `Blueprint ${run.blueprint}`,
      run.submitter && `Submitted by ${run.submitter}`,
      run.scope && `Scope ${safeLine(run.scope)}`,
      run.priority !== "normal" && `Priority ${run.priority}`,
      schedule &&
        `Schedule ${schedule.name}, for ${schedule.tick_at}${schedule.commit ? `, at commit ${schedule.commit}` : ""}`,
      run.retry_of && `A retry of ${run.retry_of}`,
      run.retried_as && `Retried as ${run.retried_as}`,
      run.continues && `Continues ${run.continues}`,
      run.continued_as && `Continued as ${run.continued_as}`,
      ...notes,
      ...run.warnings.map((warning) => paint("yellow", safeLine(`Warning: ${warning}`))),
    ]
      .filter(Boolean)
      .join("\n"),
    section("Goal", text(run.goal)),
    section(
      "Messages",
      text(
        run.messages
          .map(({ sent_at, principal, text, is_read }) =>
            safeLine(`${sent_at} ${principal}${is_read ? "" : " (not read yet)"}: ${text}`),
          )
          .join("\n"),
      ),
    ),
    section("Reason", text(run.reason)),
    ...describeRequests(run.run_id, run.requests, paint),
    section("Now", indent(activity, 2)),
    section("Waits", text(describeWaits(run).join("\n"))),
    section(
      "Signals that no step has taken",
      text(
        run.kept_signals
          .map(({ name, principal, data }) =>
            safeLine(`${name}, from ${principal}: ${excerpt(JSON.stringify(data), CALL_EXCERPT)}`),
          )
          .join("\n"),
      ),
    ),
    section("Setup", text(run.setup && `${describeSetupCommand(run.setup)}: it ${run.setup.ending}`)),
    section("Spec", text(specLines?.join("\n"))),
    section("Checks", text(run.checks.map((check) => safeLine(describeCriterion(check))).join("\n"))),
    section(run.revision > 1 ? `Steps (plan ${run.revision})` : "Steps", steps(run.steps)),
    section("Replaced by a later plan", steps(run.replaced_steps)),
    section("Final review", review && indent(formatFinalReview(review, paint), 2)),
    section(
      "Answers",
      text(
        run.answers
          .map((answer) =>
            safeLine(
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
            safeLine(`${principal} found the verdict on ${attempt_id} ${label}. ${text}`),
          )
          .join("\n"),
      ),
    ),
    section("Memory", text(run.memory_used.join(", "))),
    section("Usage", indent(formatUsageReport(run, paint) ?? "", 2)),
    section(run.result === null ? "Output" : "Result", text(formatAnswer(run))),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function formatFinalReview(review: FinalReview, paint: Paint): string {
  if (review.step_id) return `The verdict on ${review.step_id}, the only step, also covers the goal.`;
  return [...formatCriteria(review.criteria_results, paint), ...formatVerdict(review, paint)].join("\n");
}

/** A large batch's items are only counted, unless something has gone wrong with one or it is under way. */
function formatSteps(steps: StepView[], idWidth: number, paint: Paint): string {
  const isLarge = steps.length > MAX_STEPS;
  const isPlain = ({ item_of, status, attempts }: StepView) =>
    item_of !== null && (status === "pending" ? attempts === 0 : status === "accepted" && attempts === 1);
  const plain = isLarge ? steps.filter(isPlain) : [];
  const accepted = plain.filter(({ status }) => status === "accepted").length;
  const shown = isLarge ? steps.filter((step) => !isPlain(step)) : steps;
  const summary = `Not listed: ${countWithNoun(accepted, "item")} accepted at the first attempt, and ${plain.length - accepted} not begun. --json has them all.`;
  return [
    ...shown.map((step) => formatStepReport(step, idWidth, paint)),
    ...(plain.length > 0 ? [paint("dim", summary)] : []),
  ].join("\n");
}

function formatStepReport(step: StepView, idWidth: number, paint: Paint): string {
  const attempts = step.history.map((attempt) => indent(formatAttemptReport(attempt, paint), 4));
  return [formatStepRow(step, { idWidth }, paint), ...attempts].join("\n");
}

function formatAttemptReport({ number, write_checks = [], result, verdict }: Attempt, paint: Paint): string {
  const summary = result ? `${result.status} in ${formatDuration(result.execution_time_ms)}` : "no result";
  const details = [
    ...(result?.evidence ?? []).map((line) => paint("dim", safeLine(line))),
    ...write_checks.flatMap((check) => formatWriteCheck(check, paint)),
    ...(result?.error ? [`error: ${safeLine(result.error)}`] : []),
    ...formatCriteria(verdict?.criteria_results ?? [], paint),
    ...(verdict ? formatVerdict(verdict, paint) : []),
  ];
  return [`attempt ${number}: ${summary}`, ...details.map((line) => `  ${line}`)].join("\n");
}

function formatWriteCheck(
  { number, calls, summaries, verdict, reason, harm }: WriteCheck,
  paint: Paint,
): string[] {
  const callLines = calls.flatMap((call, index) => [
    paint("dim", `  ${safeLine(excerpt(describeCall(call), CALL_EXCERPT))}`),
    ...(verdict === "accept" ? [`  ${safeLine(summaries[index] ?? "")}`] : []),
  ]);
  const outcome = verdict === "accept" ? "" : `, so not made: ${safeLine(reason)}`;
  return [
    `write check ${number}: ${formatStatus(verdict, paint)}${outcome}`,
    ...callLines,
    ...formatHarm(harm, paint),
  ];
}

function formatVerdict(judgement: Verdict | FinalReview, paint: Paint): string[] {
  const { verdict, judged_by, reason, harm } = judgement;
  const forced = describeWhatForcedVerdict(judgement);
  return [
    `${formatStatus(verdict, paint)} by ${judged_by}${forced ? ` (${forced})` : ""}: ${safeLine(reason)}`,
    ...formatHarm(harm, paint),
  ];
}

const formatHarm = (harm: string | undefined, paint: Paint) =>
  harm ? [`${paint("red", "harm:")} ${safeLine(harm)}`] : [];

function formatCriteria(results: CriterionResult[], paint: Paint): string[] {
  return results.map(({ name, passed, actual, score }) =>
    passed
      ? `${paint("green", "✓")} ${safeLine(name)}${score === undefined ? "" : `: ${score}`}`
      : `${paint("red", "✗")} ${safeLine(`${name}: ${actual}`)}`,
  );
}
