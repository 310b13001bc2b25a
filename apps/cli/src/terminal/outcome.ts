import { counted, type RunView, safe } from "@tercet/contracts";
import { describeNextCalls } from "../following/stalls.ts";
import { print, printJson, tell } from "./output.ts";
import { describeRequests } from "./requests.ts";
import { answerOf, commandName, headline } from "./run-summary.ts";
import { paintFor } from "./style.ts";
import { traceLine } from "./trace-link.ts";

export function printOutcome(run: RunView, { json = false }): void {
  const paint = paintFor(process.stderr);
  tell(`\n${headline(run, paint)}`);
  if (run.reason) tell(safe(run.reason));
  tell(paint("dim", traceLine(run.trace_id, process.env)));
  const answer = answerOf(run);
  if (json) printJson(run);
  else if (answer !== undefined) {
    tell("");
    print(answer);
  }
}

export function tellWhatComesNext(run: RunView): void {
  for (const text of describeRequests(run.run_id, run.requests, paintFor(process.stderr))) tell(`\n${text}`);
  for (const text of describeNextCalls(run)) tell(`\n${text}`);
  if (run.files_changed.length > 0) tellOfFiles(run);
  if (run.status === "failed" || run.status === "cancelled") tellHowToRetry(run);
}

function tellOfFiles({ run_id, files_changed }: RunView): void {
  const [diff, apply] = ["diff", "apply"].map((command) => `${commandName()} ${command} ${run_id}`);
  tell(
    `\nAccepted steps changed ${counted(files_changed.length, "file")}. To see how: ${diff}\nTo write them to your folder: ${apply}`,
  );
}

function tellHowToRetry({ run_id, retried_as, steps }: RunView): void {
  if (retried_as) tell(`It was retried as ${retried_as}.`);
  else if (steps.length > 0) tell(`To carry on from its accepted steps: ${commandName()} retry ${run_id}`);
}
