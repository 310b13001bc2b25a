import { BusError, pause } from "@tercet/bus";
import type { Client } from "@tercet/client";
import { InputError, type RunView } from "@tercet/contracts";
import { EXIT } from "./exit-codes.ts";
import type { Session } from "./session.ts";
import { findStalls } from "./stalls.ts";
import { askPerson, canAsk } from "./terminal/ask.ts";
import { print, printJson, tell, warn } from "./terminal/output.ts";
import { type Progress, showProgress } from "./terminal/progress.ts";
import { answerOf, commandName, describeRequest, headline, howToAnswer } from "./terminal/run-summary.ts";
import { paintFor, safe } from "./terminal/style.ts";
import { traceLine } from "./trace-link.ts";

const STALL_CHECK_MS = 2_000;

interface Following {
  client: Client;
  signal: AbortSignal;
}

/** Shows a run's progress until it ends, or waits with no one here to answer. `undefined` if interrupted. */
export async function follow(runId: string, { client, signal }: Following, { since = "" } = {}) {
  const progress = showProgress();
  const done = new AbortController();
  let latest: RunView | undefined;
  const explaining = explainStalls(client, () => latest, progress, done.signal);
  const answered = new Set<string>();
  try {
    for await (const { run, entries } of client.watch(runId, { signal })) {
      latest = run;
      progress.update({ run, entries: entries.filter(({ at }) => at > since) });
      if (run.status === "running") continue;
      const request = run.requests.find(({ id }) => !answered.has(id));
      if (run.status === "waiting" && !request) continue;
      if (!request || !canAsk()) return run;

      progress.release();
      const answer = await askPerson(request, signal);
      if (!answer) return run;
      answered.add(request.id);
      await client
        .answer(runId, answer.choice, { request: request.id, text: answer.text })
        .catch(tolerateRefusal);
    }
    if (signal.reason instanceof BusError) throw signal.reason;
    return undefined;
  } finally {
    done.abort();
    await explaining;
    progress.release();
  }
}

/** Someone else may have answered first. */
function tolerateRefusal(error: unknown): void {
  if (!(error instanceof InputError)) throw error;
  warn(error.message);
}

async function explainStalls(
  client: Client,
  run: () => RunView | undefined,
  progress: Progress,
  signal: AbortSignal,
) {
  for (await pause(STALL_CHECK_MS, signal); !signal.aborted; await pause(STALL_CHECK_MS, signal)) {
    progress.explain(await findStalls(client, run()).catch(() => []));
  }
}

/** What `run`, `watch` and `answer` share: follow, print the outcome, and give the exit code. */
export async function followToEnd(
  runId: string,
  session: Session,
  options: { json?: boolean; since?: string },
) {
  const run = await follow(runId, session, options);
  if (!run) {
    const state = session.temporary ? "The run is paused" : "The run goes on";
    tell(`${state}. Come back to it with: ${commandName()} watch ${runId}`);
    return EXIT.interrupted;
  }
  printOutcome(run, options);
  for (const request of run.requests) {
    tell(`\n${describeRequest(request, paintFor(process.stderr))}\n${howToAnswer(run, request)}`);
  }
  return exitCodeOf(run);
}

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

export function exitCodeOf({ status }: RunView): number {
  if (status === "succeeded") return EXIT.ok;
  return status === "waiting" ? EXIT.waiting : EXIT.failed;
}
