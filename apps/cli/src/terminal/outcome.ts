import { countWithNoun, escapeControlCharacters } from "@tercet/base";
import type { RunResult, RunView } from "@tercet/contracts";
import { print, printJson, printNotice } from "./output.ts";
import { describeFirstRequests } from "./request-lists.ts";
import {
  commandName,
  describeNextCalls,
  describeWaits,
  formatAnswer,
  formatHeadline,
} from "./run-summary.ts";
import { formatStatus, paintFor } from "./style.ts";
import { formatTraceLine } from "./trace-link.ts";

export function printOutcome(run: RunView, { json = false }): void {
  const paint = paintFor(process.stderr);
  printNotice(`\n${formatHeadline(run, paint)}`);
  if (run.reason) printNotice(escapeControlCharacters(run.reason));
  printNotice(paint("dim", formatTraceLine(run, process.env)));
  const answer = formatAnswer(run);
  if (json) printJson(run);
  else if (answer !== undefined) {
    printNotice("");
    print(answer);
  }
}

/** For a submitter, who learns only a run's result, and so not its time, its cost or its trace. */
export function printResult(result: RunResult, { json = false }): void {
  const paint = paintFor(process.stderr);
  printNotice(`${formatStatus(result.status, paint)} ${paint("bold", result.run_id)}`);
  if (result.reason) printNotice(escapeControlCharacters(result.reason));
  if (json) printJson(result);
}

export function printWhatComesNext(run: RunView): void {
  for (const text of describeFirstRequests(run.run_id, run.requests, paintFor(process.stderr)))
    printNotice(`\n${text}`);
  for (const text of [...describeNextCalls(run), ...describeWaits(run)]) printNotice(`\n${text}`);
  if (run.files_changed.length > 0) printChangedFilesAdvice(run);
  if (run.continued_as) printNotice(`It was continued as ${run.continued_as}.`);
  else if (run.status === "failed" || run.status === "cancelled") printHowToRetry(run);
}

function printChangedFilesAdvice({ run_id, files_changed }: RunView): void {
  const [diff, apply] = ["diff", "apply"].map((command) => `${commandName()} ${command} ${run_id}`);
  printNotice(
    `\nAccepted steps changed ${countWithNoun(files_changed.length, "file")}. To see how: ${diff}\nTo write them to your folder: ${apply}`,
  );
}

function printHowToRetry({ run_id, retried_as, steps }: RunView): void {
  if (retried_as) printNotice(`It was retried as ${retried_as}.`);
  else if (steps.length > 0)
    printNotice(`To carry on from its accepted steps: ${commandName()} retry ${run_id}`);
}
